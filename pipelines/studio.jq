# The names that planet.json gives the files that the studio edits, a line each in the order of
# tools/studio/workspace.h. An empty line stands for the usual name.
input | (.painting, .overlay, null, .legend, .marks)
| if type == "string" and (test("[[:cntrl:]]") | not) then . else "" end
