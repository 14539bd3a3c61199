#!/usr/bin/env Rscript
# Ranks a list and tests pathways, as data frames. Needs the packages curl and jsonlite.
#   query.R SEED_FILE [NETWORK_URL]      set SEEDWALK_TOKEN if the server needs one
arguments <- commandArgs(trailingOnly = TRUE)
url <- if (length(arguments) > 1) arguments[2] else "http://localhost:8080/v1/networks/demo"

ask <- function(analysis, ...) {
  body <- jsonlite::toJSON(list(...), auto_unbox = TRUE, digits = NA)
  handle <- curl::new_handle(postfields = body)
  headers <- list("Content-Type" = "application/json")
  token <- Sys.getenv("SEEDWALK_TOKEN")
  if (nzchar(token)) headers$Authorization <- paste("Bearer", token)
  curl::handle_setheaders(handle, .list = headers)
  response <- curl::curl_fetch_memory(paste0(url, "/", analysis), handle)
  reply <- jsonlite::parse_json(rawConnection(response$content), simplifyVector = TRUE)
  if (response$status_code != 200) stop(reply$detail, call. = FALSE)
  reply
}

# A character vector of names would do as well, or as.list() of a named vector of weights.
seeds <- paste(readLines(arguments[1], encoding = "UTF-8", warn = FALSE), collapse = "\n")
ranking <- ask("query", seeds = seeds, limit = 5)
unused <- ranking$seeds[is.na(ranking$seeds$node), ]
if (nrow(unused) > 0) message("not used: ", paste(unused$input, collapse = ", "))
print(ranking$results[c("node", "score", "z", "q")])
print(ask("enrich", seeds = seeds, limit = 3)$results[c("set", "q", "overlap_q")])
