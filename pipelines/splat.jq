# A file of materials and rules, as graben-splat(1) describes it.
include "schema";
include "cover";

def material:
  object({name: line(200), color: color, mottle: number(0; 1), grain: number(0; 1)}) | requiring(["name", "color"]);

def rule: object({material: line(200), color: color} + rule_keys) | requiring(["material"]);

run(object({materials: list(material; 1; 64), rules: list(rule; 0; 1000)}) | requiring(["materials"]);
  distinct_names("materials") as $names
  | (.materials[] | [.name, .color, .mottle // 0, .grain // 0] | fields("material")),
    (.rules // [] | range(length) as $i | .[$i]
     | rule_lines(.material | index_in($names; ["rules", $i, "material"]); ["rules", $i])))
