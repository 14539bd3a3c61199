/* Archives, every layout of edges, GraphML and CX. The last byte picks the options. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const sw_network_options choices[32] = {
        [16] = {.min_score = "0.5"},
        {.unweighted = true},
        {.unweighted = true, .min_score = "-1"},
        {.columns = "2,1,3"},
        {.columns = "a,b"},
        {.header = "yes"},
        {.header = "no"},
        {.score = "weight"},
        {.taxon = "9606", .interaction_type = "physical"},
        {.member = "a"},
        {.format = "sif"},
        {.format = "mitab"},
        {.format = "hippie"},
        {.format = "networkx"},
        {.format = "mtx"},
        {.format = "cx"},
    };
    if (size == 0)
        return 0;
    sw_network_options options = choices[data[size - 1] % G_N_ELEMENTS(choices)];
    g_auto(fuzz_file) file = fuzz_file_new(data, size - 1);
    options.path = file.path;
    fuzz_load(&options);
    return 0;
}
