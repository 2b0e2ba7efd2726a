# Succeeds if `text` is a comparison of numbers. awk would read a word or a gap as 0 or as a sign.
BEGIN {
    gsub(/[ \t\n]+/, " ", text)
    gsub(/(abs|sqrt|exp|log|sin|cos|atan2|int)\(/, "(", text)
    gsub(/[0-9]*\.[0-9]+/, "0", text)
    gsub(/[0-9]+([eE][-+]?[0-9]+)?/, "#", text)
    compares = text ~ /[<>]|[=!]=/
    # A sign touches its operand, and a subtraction is spaced: so "( - 5)" has lost a figure.
    while (sub(/[-+!]\(/, "(", text) || sub(/[-+!]#/, "#", text) || sub(/\( ?# ?\)/, "#", text) ||
           sub(/# ?([-+] |[*\/%^,<>]|[<>=!]=|&&|\|\|) ?#/, "#", text) ||
           sub(/# ?\? ?# ?: ?#/, "#", text) || sub(/##/, "#", text))
        ;
    exit !(compares && text ~ /^ ?# ?$/)
}
