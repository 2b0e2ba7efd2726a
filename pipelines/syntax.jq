# Says why a file is not JSON, for readers that have no schema.
include "schema";

run({type: "object"}; empty)
