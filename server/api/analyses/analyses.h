/* Every analysis. Each is one file in this folder. */
#pragma once

#include "server/api/api.h"

extern const sw_analysis sw_analysis_query;
