#include "storage/formats/network.h"

#include "storage/formats/documents/document.h"
#include "storage/formats/identifiers/identifiers.h"
#include "storage/formats/layouts/layout.h"
#include "storage/formats/libraries.h"

void sw_network_free(sw_network *network)
{
    if (!network)
        return;
    sw_graph_free(network->graph);
    g_bytes_unref(network->names);
    g_bytes_unref(network->gene_sets);
    g_bytes_unref(network->classes);
    json_decref(network->report);
    g_free(network);
}

sw_network *sw_network_load(const sw_network_options *options, GError **error)
{
    g_auto(sw_reading) reading = {0};
    g_autoptr(sw_network) network = g_new0(sw_network, 1);
    if (!sw_reading_start(&reading, options, error) ||
        !(reading.source = sw_source_open(options->path, options->member, error)))
        return NULL;
    json_object_set_new(reading.report, "file", json_string(sw_source_name(reading.source)));
    bool read = sw_document_fits(&reading) ? sw_document_read(&reading, error)
                                           : sw_layout_read(&reading, error);
    if (!read || !(network->graph = sw_reading_finish(&reading, error)))
        return NULL;
    if (options->title)
        json_object_set_new(reading.report, "title", json_string(options->title));
    if (!sw_identifiers_read(&reading, error))
        return NULL;
    network->names = sw_catalog_pack(reading.catalog, network->graph->node_count, error);
    if (!network->names || !sw_libraries_read(&reading, network, error))
        return NULL;
    network->report = json_incref(reading.report);
    return g_steal_pointer(&network);
}
