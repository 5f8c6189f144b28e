# Repeats a compiler's output files until there are `lines` lines. In each copy of a file, the names
# that it defines get an ending of their own. The functions that are only called are added at the end.
FNR == 1 { files++ }
/^\t\.(attribute|file|ident|option)/ { next }
{ text[files, ++count[files]] = $0 }
/^[.A-Za-z_][.A-Za-z_0-9]*:/ { own[files, substr($1, 1, length($1) - 1)] = 1 }
$1 == ".set" || $1 == ".comm" { split($2, parts, ","); own[files, parts[1]] = 1 }
$1 == "call" || $1 == "tail" { called[$2] = 1 }

function renamed(line, file, ending,  done, word) {
  if (line ~ /^\t\.(string|ascii|section)/) return line
  if (match(line, /^\t[^ \t]+/)) {
    done = substr(line, 1, RLENGTH)
    line = substr(line, RLENGTH + 1)
  }
  while (match(line, /[.A-Za-z_][.A-Za-z_0-9]*/)) {
    word = substr(line, RSTART, RLENGTH)
    done = done substr(line, 1, RSTART + RLENGTH - 1) ((file, word) in own ? ending : "")
    line = substr(line, RSTART + RLENGTH)
  }
  return done line
}

END {
  for (copy = 0; written < lines; copy++) {
    file = 1 + copy % files
    for (at = 1; at <= count[file]; at++) print renamed(text[file, at], file, "_" copy)
    written += count[file]
  }
  print "\t.text"
  for (name in called) print name ":\tret"
}
