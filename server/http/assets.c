#include "server/http/assets.h"

static const char page[] =
    "<!doctype html><html lang=en><meta charset=utf-8><title>Seedwalk</title><h1>Seedwalk</h1><ul>"
    "<li><a href=v1/networks>GET /v1/networks</a><li>GET /v1/networks/{name}"
    "<li>GET /v1/networks/{name}/nodes?q=<li>GET or POST /v1/networks/{name}/query"
    "<li><a href=healthz>GET /healthz</a><li><a href=metrics>GET /metrics</a></ul></html>\n";

const sw_asset sw_assets[] = {
    {"/", "text/html; charset=utf-8", page, sizeof page - 1},
    {0},
};
