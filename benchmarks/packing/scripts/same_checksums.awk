# awk -v tolerance=X -f same_checksums.awk EXPECTED FOUND
# Compares the lines `checksum NAME SIGNED_SUM NORM`, relative to the expected norm.

# Some awks read "nan" as 0, so the spelling is tested.
function near(found, wanted, allowed) {
  return found ~ /^-?[0-9]/ && found - wanted <= allowed && wanted - found <= allowed
}

$1 != "checksum" { next }
FILENAME == ARGV[1] { sum[$2] = $3; norm[$2] = $4; arrays++; next }
$2 in sum { matches[$2] = near($3, sum[$2], tolerance * norm[$2]) && near($4, norm[$2], tolerance * norm[$2]) }
END {
  if (!arrays) { print "no serial checksum"; exit 1 }
  for (name in sum)
    if (!matches[name]) { print "'" name "' differs from serial"; exit 1 }
}
