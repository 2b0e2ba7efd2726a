# The rows of the table in graben.c, from each tool's page and then from graben(1).
/^\.Nm graben-/ && !named[FILENAME]++ { tool = $2 }
/^\.Nd / { summary[tool] = substr($0, 5); tool = "" }
FILENAME !~ /graben\.1$/ || listed { next }
/^\.It / { heading = "\"" substr($0, 5) "\"" }
/^\.Xr / && heading {
    printf "{%s, \"%s\", \"%s\"},\n", heading, substr($2, 8), summary[$2]
    heading = "NULL"
}
/^\.El/ { listed = 1 }
