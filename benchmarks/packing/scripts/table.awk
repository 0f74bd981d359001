# awk -f table.awk TIMES
# Each line is `NAME VARIANT BYTES_PER_STEP TRANSFERS STEPS SECONDS`. A variant has runs of two
# lengths, and a step's time is the difference between the fastest of each.

function step(name, variant,    key, seconds) {
  key = name SUBSEP variant
  if (!(key in fewest) || most[key] == fewest[key]) return 0
  seconds = (fastest[key, most[key]] - fastest[key, fewest[key]]) / (most[key] - fewest[key])
  return seconds > 0 ? seconds : 0
}
function quotient(format, a, b) { return a && b ? sprintf(format, a / b) : "-" }
function faster(a, b) { return a && (!b || a < b) ? a : b }

{
  if (!($1 in bytes)) names[++count] = $1
  bytes[$1] = $3
  transfers[$1] = $4
  key = $1 SUBSEP $2
  if (!(key in fewest) || $5 < fewest[key]) fewest[key] = $5 + 0
  if ($5 > most[key] + 0) most[key] = $5 + 0
  if (!((key, $5) in fastest) || $6 < fastest[key, $5]) fastest[key, $5] = $6 + 0
}
END {
  for (i = 1; i <= count; i++)
    if (names[i] ~ /^copy-/ && (seconds = faster(step(names[i], "cuda"), step(names[i], "looplift"))))
      if (bytes[names[i]] / seconds > roofline) roofline = bytes[names[i]] / seconds

  row = "%-18s %10s %10s %10s %10s %8s %8s %10s%s\n"
  print "Milliseconds per step"
  printf row, "benchmark", "plain CUDA", "tiled CUDA", "looplift", "tuned", "GB/s", "of copy", "over CUDA", ""
  for (i = 1; i <= count; i++) {
    name = names[i]
    cuda = step(name, "cuda"); plain = step(name, "looplift"); tuned = step(name, "tuned")
    last = faster(tuned, plain)
    printf row, name, quotient("%.4f", cuda, 1e-3), quotient("%.4f", step(name, "tiled"), 1e-3),
      quotient("%.4f", plain, 1e-3), quotient("%.4f", tuned, 1e-3),
      quotient("%.1f", bytes[name] / 1e9, last), quotient("%.2f", bytes[name], last * roofline),
      quotient("%.2f", cuda, last), transfers[name] == "once" ? "" : "  each step maps its arrays"
  }
  print "The last three columns are for the faster of looplift's two. GB/s counts the values that each sweep must"
  print "read and write, and the copy is the fastest above. The goals on a GPU are 0.9 of the copy and 1 over CUDA."
}
