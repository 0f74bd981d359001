# awk -v tolerance=X -f same_output.awk EXPECTED FOUND
# Compares two outputs word by word, and numbers by their relative difference.

function abs(x) { return x < 0 ? -x : x }
function is_number(word) { return word ~ /^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$/ }
function agree(a, b) {
  if (a "" == b "") return 1
  return is_number(a) && is_number(b) && abs(a - b) <= tolerance * (abs(a + 0) > abs(b + 0) ? abs(a + 0) : abs(b + 0))
}

FILENAME == ARGV[1] { for (i = 1; i <= NF; i++) expected[++wanted] = $i; next }
{
  for (i = 1; i <= NF; i++)
    if (++found <= wanted && !agree(expected[found], $i) && !problem)
      problem = "found " $i " for " expected[found]
}
END {
  if (!problem && found != wanted) problem = "found " found + 0 " words for " wanted + 0
  if (problem) { print problem; exit 1 }
}
