# An overlay.json on a sphere's chart. With "list" it prints the places, a line each. With "put", a
# second input has the chart's size and then those places as they lie on it.
def corners: [.[0], .[1]], [.[2], .[1]], [.[0], .[3]], [.[2], .[3]];
def places: (.blobs[] | .centre_m, (.extent_m | corners)), .paths[].points_m[], (.bridges[] | .from_m, .to_m);

# Each item takes `count` of the places, from $first on.
def taking($moved; $first; count; put):
  [foreach .[] as $item ({to: $first}; {from: .to, to: (.to + ($item | count))};
     [$item, $moved[.from:.to]] | put)];

def put($moved):
  (1 + 5 * (.blobs | length)) as $paths | ($paths + ([.paths[].points_m | length] | add // 0)) as $bridges
  | . + {width_m: $moved[0][0], height_m: $moved[0][1], wrap: false}
  | .blobs |= taking($moved; 1; 5; .[1] as $at | ($at[1:] | transpose) as $sides
                     | .[0] | .centre_m |= $at[0] + .[2:] | .extent_m = ($sides | map(min) + map(max)))
  | .paths |= taking($moved; $paths; .points_m | length; .[1] as $at
                     | .[0] | .points_m |= [range(length) as $i | $at[$i] + .[$i][2:]])
  | .bridges |= taking($moved; $bridges; 2; .[1] as $at | .[0] | .from_m |= $at[0] + .[2:] | .to_m |= $at[1] + .[2:]);

def plain: if type == "object" then map_values(plain) elif type == "array" then map(plain) elif type == "number" then . + 0 else . end;

try [input | if $argument == "list" then places | "\(.[0] + 0) \(.[1] + 0)" else put(input) | plain | tojson end]
catch ["error not an overlay.json, as graben mark writes it"]
| .[]
