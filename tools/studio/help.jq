# The OPTIONS of the tools' pages, as {TOOL: {KEY: {about, usual}}}, for the page to explain its fields.
def entry:
  (capture("\\((?:[^()]*; )?default (?<usual>[^ ()]+)\\)$").usual // null) as $usual
  | {about: sub(" \\([^()]*(?: to |default )[^()]*\\)$"; "")}
    + if $usual then {usual: ($usual | split(",") | map(tonumber? // .) | if length == 1 then .[0] else . end)} else {} end;

reduce inputs as $line ({};
  if $line | startswith(".It Fl -") then
    if .lists then .path = ["help", (input_filename | capture("graben-(?<tool>[a-z-]+)\\.1$").tool), ($line[8:] | split(" ")[0] | gsub("-"; "_"))] else . end
  elif $line | startswith(".") then .path = null | .lists = ($line == ".Sh OPTIONS" or .lists and $line != ".El")
  elif .path then setpath(.path; [getpath(.path) // empty, $line] | join(" "))
  else . end)
| .help | map_values(map_values(entry))
