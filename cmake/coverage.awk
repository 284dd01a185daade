# Reads `gcov --stdout`, lists the lines under `root`/src that were never reached, and fails below
# `least` percent. A line that is compiled several times, as a kernel's is, counts once.
BEGIN { FS = ":" }

$2 == 0 && $3 == "Source" {
    path = substr($0, index($0, "Source:") + 7)
    file = index(path, root "/src/") == 1 ? substr(path, length(root) + 2) : ""
}

file != "" && $1 ~ /^ *(#+|[0-9]+\*?)$/ && $2 > 0 {
    line = file ":" ($2 + 0)
    text[line] = substr($0, length($1 $2) + 3)
    if ($1 !~ /#/) reached[line] = 1
}

END {
    sorted = "sort -t: -k1,1 -k2,2n"
    for (line in text) {
        total++
        if (line in reached) count++
        else print line ":" text[line] | sorted
    }
    close(sorted)
    percent = total ? 100 * count / total : 0
    printf "The tests reach %d of %d lines in src/: %.1f%%\n", count, total, percent
    exit percent < least
}
