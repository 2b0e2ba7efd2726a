# GeoJSON as lines of words. Each feature gives "feature TYPE VALUE...", with the properties that
# $argument names, and then "part SIZE NUMBER..." for each of its lines or rings, whose positions have
# SIZE numbers each. A missing value is "-".

def word:
  if type == "number" then . + 0 | tostring
  elif type == "boolean" then tostring
  elif type == "string" and test("^[a-z]{1,16}\\z") then .
  elif type == "array" and length > 0 and all(type == "number") then map(. + 0 | tostring) | join(",")
  else "-" end;

# A length may have been saved as text. One that is no number must not pass for missing.
def length_word:
  if . == null or type == "number" then word
  elif type == "string" and test("^[-+.0-9eE]{1,32}\\z") then . else "?" end;

def part:
  (try (map(arrays | length) | unique) catch []) as $sizes
  | if . == [] then empty
    elif ($sizes | length) != 1 or $sizes[0] < 2 then error("positions must be lists such as [x, y]")
    else ["part", $sizes[0], .[][]] | @tsv end;

def parts:
  if .type == "LineString" then .coordinates | part
  elif .type == "MultiLineString" or .type == "Polygon" then .coordinates[] | part
  elif .type == "MultiPolygon" then .coordinates[][] | part
  else empty end;

def geometries: if .type == "GeometryCollection" then .geometries[] | geometries else . end;

def features:
  if type != "object" then error("not GeoJSON: it is not an object")
  elif .type == "FeatureCollection" and (.features | type) == "array" then .features
  elif .type == "Feature" then [.]
  elif has("coordinates") or has("geometries") then [{geometry: .}]
  else error("not GeoJSON: it has no features and no coordinates") end;

def flatten($names):
  features | range(length) as $i | .[$i]
  | try ([$names[] as $name | .properties[$name] | if $name | endswith("_m") then length_word else word end] as $values
         | .geometry | geometries
         | (["feature", (.type | tostring | ltrimstr("Multi") | ascii_downcase | word)] + $values | @tsv),
           parts)
    catch "error\t.features[\($i)]: \(tostring | gsub("\\s+"; " "))";

# In jq 1.6 a try also catches the errors of what it is piped into, unless a list ends it.
try ([try [inputs] catch error("not valid JSON: " + .)][0]
     | if length == 1 then .[0] elif length == 0 then error("the file is empty")
       else error("it holds several JSON values; save it as one FeatureCollection") end
     | flatten($argument | split(",")))
catch "error\t\(tostring | gsub("\\s+"; " "))"
