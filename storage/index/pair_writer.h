/* The pair index: one hop row for each node. */
#pragma once

#include "core/control.h"
#include "core/graph.h"
#include "storage/index/store/store_writer.h"

bool sw_pairs_write(sw_writer *writer, const sw_graph *graph, const sw_control *control,
                    GError **error);
