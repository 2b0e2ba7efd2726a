# marks.json to a line for each mark whose data lists materials, for graben splat.
include "marks";
include "schema";

run(object({marks: list(marks_mark; 0; 255)}) | requiring(["marks"]);
  .marks[] | [.name, (.data.materials | arrays[] | strings | select(test("^[^[:cntrl:]]+\\z")))]
  | select(length > 1) | "ground \(join("\t"))")
