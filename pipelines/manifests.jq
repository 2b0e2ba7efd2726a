# What gltf, web and atlas need of the JSON files that they read, as lines of "TAG words".

def words($tag): [$tag] + flatten | map(tostring | gsub("[\u0000-\u001f]"; " ")) | join(" ");
def expect($kind): if .kind == $kind then . else error("it is not the manifest of a \($kind) folder") end;
def inside: if type == "string" and test("^[A-Za-z0-9_][A-Za-z0-9_./-]*\\z") and (contains("..") | not) then .
  else error("\(tojson) is not the name of a file in the folder") end;
def ground: [.source_cell_m, .window_m] | words("ground");

def projection:
  if (.window_m | type) != "array" or .world_to_map == null then
    error("it has no window_m and world_to_map; name the folder or the manifest of an export")
  else (.window_m | words("window")), "transform \(.world_to_map | tojson)" end;

def gltf:
  expect("gltf") | ground, ([.chunk_m] | words("chunk_m")),
  (.chunks[] | . as $chunk | .levels[]
   | [$chunk.x, $chunk.y, .level, .geometric_error_m, $chunk.bounds.min, $chunk.bounds.max, (.file | inside)]
   | words("file")),
  (.scene // empty
   | ([.window_m, .origin, .spacing_m, .shift_m, .error_m, .moved_m, .rim_vertices.ground, .rim_vertices.water] | words("scene")),
     (.kinds[] | [.count, .vertices] | words("kind")));

# Where an accessor's bytes lie: packed or not, offset, length, count and stride.
def bytes($accessor; $lanes):
  .accessors[$accessor] as $it | .bufferViews[$it.bufferView]
  | (.byteStride // $lanes * {"5123": 2, "5125": 4}[$it.componentType | tostring]) as $stride
  | .extensions.EXT_meshopt_compression as $packed
  | [if $packed then 1 else 0 end, ($packed // . | .byteOffset // 0, .byteLength), $it.count, $stride];

# The inputs are the JSON of many files, each as a string.
def meshes:
  range(length) as $i
  | try (.[$i] | fromjson | . as $file | .nodes[] | select(.extensions == null and .mesh != null)
         | (.name | {ground: 0, skirt: 1}[.]? // empty) as $part
         | $file.meshes[.mesh].primitives[0] as $mesh
         | [$i, $part, .translation, (.scale // [1, 1, 1]),
            ($file | bytes($mesh.attributes.POSITION; 3), bytes($mesh.indices; 1))]
         | select(flatten | length == 18 and all(type == "number")) | words("mesh"))
    catch empty;

# The input is the JSON of a scene, as a string. Kinds are numbered as the manifest lists them.
def scene:
  def numbers($count; $tag): select(flatten | length == $count and all(type == "number")) | words($tag);
  try (fromjson | . as $file
       | def children: $file.nodes[.children[]?];
         def located($tag):
           select(.translation == [0, 0, 0]) | $file.meshes[.mesh].primitives[0] as $mesh
           | [$file | bytes($mesh.attributes.POSITION; 3), bytes($mesh.indices; 1)] | numbers(10; $tag);
       .nodes[.scenes[0].nodes[0]] as $root
       | ([(.extensionsUsed | length), $root.translation, (.bufferViews[.images[0].bufferView] | .byteOffset, .byteLength)]
          | numbers(6; "document")),
         ($root | children | .name as $name
          | if $name == "ground" or $name == "water" then children | located($name)
            elif $name == "things" then
              [children] | to_entries[] | .key as $kind | .value | children
              | if .rotation then [.translation] | numbers(3; "node\($kind)") else located("merged\($kind)") end
            else empty end))
  catch empty;

def web:
  expect("web") | ([.source_cell_m, .plane_m // .window_m] | words("ground")), (select(.radius_m) | "globe yes"),
  (.features[]? | [inside] | words("features")), ([.min_zoom, .max_zoom] | words("zooms")),
  ([.origin_m // [0, 0], .inset.max_zoom // .max_zoom] | words("inset_zoom")),
  (.inset.windows_m[]? | words("inset")), (select(.maplibre == "maplibre/") | "maplibre here");

def atlas:
  expect("atlas") | ground, ([.width_px, .height_px] | words("size")),
  (.layers[] | [.agreement, (.file | inside)] | words("layer")),
  (.plates[]? | .projection as $projection
   | [.agreement, .width_px, .height_px, {plain: 0, equal_earth: 1, orthographic: 2}[$projection], .latitude_deg // [0, 0],
      (.panels | length, map(.box_px[:3], .centre_deg // [0, 0])), (.file | inside)] | words("plate")),
  (.regions | [.width_px, .height_px, (.list | length), (.file | inside)] | words("regions")),
  (.probes_m[] | words("probe"));

def overlay:
  if (.blobs | type) != "array" then error("it is not an overlay.json that graben mark wrote") else . end
  | (.blobs[] | select(.kind | IN("settlement", "arena", "entrance", "landmark", "pass"))
     | [.centre_m[:2], if .kind == "settlement" then 1 else 0 end, .name // ""] | words("marker")),
    (.paths[] | select(.kind == "road") | .points_m | map(.[:2]) | words("road"));

try ([inputs]
     | if $argument == "meshes" then meshes
       elif length != 1 then error("it must hold one JSON value")
       else .[0]
         | if $argument == "projection" then projection
           elif $argument == "gltf" then gltf
           elif $argument == "scene" then scene
           elif $argument == "web" then web
           elif $argument == "atlas" then atlas
           else overlay end
       end)
catch "error \(tostring | gsub("\\s+"; " "))"
