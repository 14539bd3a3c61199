/* build --topology. */
#pragma once

#include "cli/topology/steps.h"
#include "storage/index/build.h"

/* Checks a build's flags before any file is read. Fails with SW_ERROR_USAGE. */
bool sw_topology_check(const sw_topology_options *options, GError **error);

/* sw_build_index, with the network's profiles. */
json_t *sw_topology_build(const sw_topology_options *options, const sw_network_options *source,
                          const sw_network *network, const sw_build_options *index,
                          const sw_control *control, GError **error);
