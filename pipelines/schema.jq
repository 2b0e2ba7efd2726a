# Reading a JSON file strictly, and checking it against a schema.
#
# A schema is {type, ...}: a number or an integer has min and max; a choice has words; a list has
# item, min and max; an object has keys, and may have required; either has alternatives.
import "options" as $options;

# From 1.7, jq prints a number as it was typed, here or in a file, until it is used.
def plain: if type == "number" then . + 0 else . end;

def number($min; $max): {type: "number", min: ($min | plain), max: ($max | plain)};
def integer($min; $max): number($min; $max) + {type: "integer"};
def flag: {type: "boolean"};
def line($bytes): {type: "string", max: $bytes};
def color: {type: "color"};
def choice($words): {type: "choice", words: $words};
def list($item; $min; $max): {type: "list", item: $item, min: $min, max: $max};
def object($keys): {type: "object", keys: $keys};
def either($alternatives): {type: "either", alternatives: $alternatives};
def requiring($names): . + {required: $names};
def file: line(1024);
def length_m: number(0.001; 1e9);
def position_m: list(number(-1e12; 1e12); 2; 2);

# The schemas of a tool's flags that take a number, a choice or nothing, by their names as keys.
# make man copies them to options.json from the tools' option tables.
def tools: $options::options[0];
def engines: tools | to_entries[] | select(.value.find_land) | .key;
def flags_of($tool): tools[$tool] // {} | map_values(select(.type != "object"));
def only(names): . as $all | reduce names as $key ({}; .[$key] = ($all[$key] // error("no flag is called \($key)")));
def without(names): del(.[names]);
def whole: if .item then .item.type = "integer" else .type = "integer" end;

# The keys of a pass in planet.json, which gives it the world's seed.
def keys_of_pass($tool): flags_of($tool) | del(.seed);

# A name as part of a file's.
def file_word($otherwise):
  ascii_downcase | gsub("[^a-z0-9]+"; "-") | ltrimstr("-") | rtrimstr("-") | if . == "" then $otherwise else . end;

def is_comment: type == "string" and startswith("_");

def path_text:
  map(if type == "number" then "[\(.)]"
      elif test("^[A-Za-z_][A-Za-z0-9_]*$") then ".\(.)"
      else "[\(tojson)]" end)
  | join("") | if . == "" then "the top level" else . end;

def fail($path; $why): error("\($path | path_text): \($why)");

def edit_distance($a; $b):
  ($b | explode) as $letters
  | reduce ($a[:40] | explode[]) as $letter ([range(0; ($letters | length) + 1)];
      . as $above
      | reduce range(0; $letters | length) as $j ([$above[0] + 1];
          . + [[.[$j] + 1, $above[$j + 1] + 1,
                $above[$j] + (if $letters[$j] == $letter then 0 else 1 end)] | min]))
  | last;

def nearest($word):
  ($word | ascii_downcase) as $lower
  | min_by(if ($lower | length) > 2 and startswith($lower) then 0 else edit_distance($lower; .) end);

# From the file's stream of events, in which each value ends once: at its own event, or at the one
# that closes it.
def refuse_duplicates:
  [inputs | (if length == 1 then .[0][:-1] else .[0] end) as $path
   | if (.[0] | length) > 32 then fail(.[0][:3]; "nested more than 32 deep") else $path end
   | select(length > 0 and (.[-1] | type) == "string" and all(.[]; is_comment | not))]
  | sort | . as $ended
  | [range(1; length) | select($ended[.] == $ended[. - 1]) | $ended[.]][:1][]
  | fail(.; "this key is given twice");

# What people type that is not JSON, which jq's own message does not name.
def slip:
  match("\\A(?:\"(?:[^\"\\\\\\n]|\\\\.)*+\"|[^\"/#'\u2018\u2019\u201c\u201d,]|,(?!\\s*[\\]}]))*+").length as $at
  | (.[:$at] | split("\n") | length) as $line | .[$at:$at + 2000] | split("\n")[0] // empty
  | if test("\\A(//|/\\*|#(?![0-9a-fA-F]{3}))") then "JSON has no comments; use a key that starts with _"
    elif startswith(",") then "a comma comes after the last item; remove it"
    elif test("\\A(\"[^\"]*)?[\u2018\u2019\u201c\u201d]") then "these are curly quotes, as a word processor types them; use straight ones (\")"
    elif startswith("'") then "text goes in double quotes, not single ones"
    elif startswith("\"") then "a quote is not closed"
    else empty end
  | "line \([$line, 1] | max): \(.)";

# jq's own walk orders keys by its version.
def throughout(f):
  if type == "object" then with_entries(.value |= throughout(f)) elif type == "array" then map(throughout(f)) else . end | f;

# In jq 1.6 a try also catches the errors of what it is piped into, unless a list ends it.
def document:
  input[1] as $text
  | if $text | test("^\\s*$") then error("the file is empty") else . end
  | [try ($text | fromjson) catch error("not valid JSON: " + ([$text | slip][0] // split(" (while parsing")[0]))] as [$value]
  | [refuse_duplicates] | $value | throughout(plain);

def is_number: type == "number" and (isnan | not);

def fits($schema):
  if $schema.type == "number" then is_number and . >= $schema.min and . <= $schema.max
  elif $schema.type == "integer" then is_number and . == floor and . >= $schema.min and . <= $schema.max
  elif $schema.type == "string" then
    type == "string" and length > 0 and utf8bytelength <= $schema.max
    and all(explode[]; . >= 32 and (. < 127 or . >= 160))
  elif $schema.type == "color" then type == "string" and test("^#?([0-9a-fA-F]{3}){1,2}\\z")
  elif $schema.type == "choice" then . as $word | any($schema.words[]; . == $word)
  elif $schema.type == "list" then type == "array" and length >= $schema.min and length <= $schema.max
  elif $schema.type == "either" then . as $value | any($schema.alternatives[]; . as $one | $value | fits($one))
  else type == $schema.type end;

def wanted:
  if .type == "number" then "a number from \(.min | plain) to \(.max | plain)"
  elif .type == "integer" then "a whole number from \(.min | plain) to \(.max | plain)"
  elif .type == "string" then "one line of text, of 1 to \(.max) bytes"
  elif .type == "color" then "a hex colour such as \"#7fb069\""
  elif .type == "choice" then .words | map(tojson) | join(" or ")
  elif .type == "list" then "a list of \(.min)\(if .max > .min then " to \(.max)" else "" end) items"
  elif .type == "either" then .alternatives | map(wanted) | join(" or ")
  elif .type == "boolean" then "true or false"
  else "an object" end;

# Fails on the first fault, and emits nothing.
def check($schema; $path):
  . as $value
  | if fits($schema) | not then
      fail($path; "must be \($schema | wanted), not \(tojson | if length > 40 then .[:37] + "..." else . end)")
    elif $schema.type == "either" then
      check([$schema.alternatives[] | select(. as $one | $value | fits($one))][0]; $path)
    elif $schema.type == "list" then range(length) as $i | .[$i] | check($schema.item; $path + [$i])
    elif $schema.type == "object" and $schema.keys then
      (keys_unsorted[] | select(is_comment | not) | . as $key
       | if $schema.keys[$key] then $value[$key] | check($schema.keys[$key]; $path + [$key])
         else fail($path + [$key]; "unknown key; the nearest is \"\($schema.keys | keys_unsorted | nearest($key))\"") end),
      (($schema.required // [])[] | . as $key | select($value | has($key) | not)
       | fail($path; "the key \"\($key)\" is missing"))
    else empty end;

# Emits the lines that `flatten` makes of the checked document, or one "error" line.
def run($schema; flatten):
  try [document | check($schema; []), flatten]
  catch ["error \(tostring | gsub("\\s+"; " "))"]
  | .[];

# "TAG --name value" for a value that is given, quoted for a flag file.
def option($tag; $name):
  if . == null or . == false then empty
  elif . == true then "\($tag) --\($name)"
  else "\($tag) --\($name)=\(if type == "array" then map(plain | tostring) | join(",") else plain | tostring end | @sh)" end;

# In the order of the keys, so that moving a line in the file reruns nothing.
def options($tag):
  . // {} | keys[] as $key | select($key | is_comment | not) | .[$key] | option($tag; $key | gsub("_"; "-"));

# The heights that exports hold. A wide world has deep seas, and room for high ranges.
def usual_elevations:
  [{up_to_km: 200, range_m: [-1024, 2048]}, {up_to_km: 1000, range_m: [-4096, 4096]},
   {up_to_km: 3000, range_m: [-8192, 8192]}, {up_to_km: 1e9, range_m: [-12288, 12288]}];
def elevation_range: .width_km as $width_km | .elevation_m // [usual_elevations[] | select($width_km <= .up_to_km)][0].range_m;

# Only a large world's floor, or one with plates, goes deeper than it is painted.
def deepest: if .width_km > 100 or .pipeline.plates then {deepest_m: ([-elevation_range[0], 0] | max)} else {} end;
