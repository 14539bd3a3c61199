/* The subcommands of `seedwalk topology`; topology.c lists them. */
#pragma once

#include "cli/command.h"

bool sw_topology_nodes(sw_command *command, GError **error);
bool sw_topology_pairs(sw_command *command, GError **error);
bool sw_topology_classify(sw_command *command, GError **error);
bool sw_topology_map(sw_command *command, GError **error);
