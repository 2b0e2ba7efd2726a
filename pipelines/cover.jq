# The "where" of a rule for splat or scatter, as lines for lib/cli/inputs/rulebook.c.
include "schema";

def amount: number(-1e30; 1e30);
def names: list(line(200); 1; 256);

def test_schema:
  either([names, object({min: amount, max: amount, falloff: number(0; 1e30), plus: object(null), not: names})]);

def rule_keys: {where: object(null), strength: number(0; 1), optional: flag};

def fields($tag): "\($tag) \(map(plain | tostring) | join("\t"))";

def members: to_entries | map(select(.key | is_comment | not)) | sort_by(.key);

def layer_name($path):
  if test("^[A-Za-z_][A-Za-z0-9_]{0,62}\\z") then . else fail($path; "this is not the name of a layer") end;

# These are 0 on flat or untouched ground.
def starts_at_zero: IN("slope", "flow", "wear", "deposit");

def range_lines($layer; $path):
  (.plus // {} | members) as $terms
  | if .min == null and .max == null then fail($path; "give \"min\" or \"max\"")
    elif .min and .max and .min > .max then fail($path; "\"min\" is above \"max\"")
    elif ($terms | length) > 8 then fail($path + ["plus"]; "at most 8 layers can be added")
    else . end
  | (select(.min > 0 and .falloff > .min and ($layer | starts_at_zero))
     | "warn \($path | path_text): the falloff of \(.falloff) is wider than the min of \(.min), so the rule admits flat ground, where \($layer) is 0; narrow the falloff"),
    (["range", $layer, .min // -3e38, .max // 3e38, .falloff // 0]
     + [$terms[] | ($path + ["plus", .key]) as $at | (.key | layer_name($at)), (.value | check(amount; $at), .)]
     | fields("cover"));

def test_lines($layer; $path):
  check(test_schema; $path),
  if type == "array" then ["labels", $layer, 0] + . | fields("cover")
  elif has("not") | not then range_lines($layer; $path)
  elif (members | length) > 1 then fail($path; "\"not\" cannot be given with a range")
  else ["labels", $layer, 1] + .not | fields("cover") end;

def rule_lines($target; $path):
  (["rule", ($path | path_text), $target, .strength // 1, (if .optional then 1 else 0 end), .color // empty]
   | fields("cover")),
  (.where // {} | members
   | if length > 32 then fail($path + ["where"]; "a rule has at most 32 tests") else .[] end
   | ($path + ["where", .key]) as $at | (.key | layer_name($at)) as $layer | .value | test_lines($layer; $at));

# The place of a name in a list of named things.
def index_in($names; $path):
  . as $name | $names | index([$name])
  // fail($path; "there is no \($name | tojson); the nearest is \(nearest($name) | tojson)");

def distinct_names($key):
  [.[$key][].name] as $names
  | (range($names | length) as $i | select($names | index([$names[$i]]) < $i)
     | fail([$key, $i, "name"]; "\($names[$i] | tojson) is given twice")) // $names;
