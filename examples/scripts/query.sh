#!/bin/sh
# Ranks a list, tests pathways and saves a subnetwork for Cytoscape, with curl.
#   query.sh SEED_FILE [NETWORK_URL]      set SEEDWALK_TOKEN if the server needs one
set -eu
seeds=$1
url=${2:-http://localhost:8080/v1/networks/demo}

ask() {
    curl --silent --show-error --fail-with-body --data-binary "@$seeds" \
        ${SEEDWALK_TOKEN:+--oauth2-bearer "$SEEDWALK_TOKEN"} "$url/$1"
}

ask 'query?limit=5&format=tsv'
ask 'enrich?limit=3&format=tsv'
ask 'subnetwork?format=graphml' >subnetwork.graphml
