#!/bin/sh
# Stands in for compute-sanitizer. It prints what version 2025.3.1 printed on an H100, from the folder $RECORDED; the
# longer recordings are cut to their first two records, and paths to their last part.
#
# $FIND_memcheck, $FIND_racecheck and $FIND_initcheck are patterns for the arguments at which that check has a finding.
# $MISHAP is "refuse", "die", "silent", "hang" (in racecheck), "crowd" (a finding only among several points) or
# "exclusive" (one process at a time). Each start adds the check and the number of points to tool.log.
for word; do
    [ "$before" = --tool ] && check=$word
    before=$word
done
replay=$word
points=$(grep -ao '"request":"open"' "$replay" | wc -l)
poisoned=$(grep -ao '"poisoned":[a-z]*' "$replay")
echo "$check $points $poisoned pid=$$" >>tool.log

case $MISHAP in
refuse)
    echo "========= Error: Device not supported."
    exit 1
    ;;
die) kill -s KILL $$ ;;
silent) exit 0 ;;
crowd) [ "$check" = memcheck ] && [ "$points" -gt 1 ] && cat "$RECORDED/memcheck-bare.txt" && exit 1 ;;
exclusive)
    mkdir busy 2>/dev/null || exit 3
    sleep 0.3
    rmdir busy
    ;;
esac

pattern=$(printenv "FIND_$check")
recording=clean
if [ -n "$pattern" ] && grep -aqE "\"bits\":($pattern)[,}]" "$replay"; then
    recording=lines
    grep -aq debug_line "$replay" || [ "$check" = initcheck ] || recording=bare
fi
if [ "$MISHAP" = hang ] && [ "$check" = racecheck ]; then
    [ $recording = clean ] || head -n 6 "$RECORDED/$check-$recording.txt"
    sleep 100
fi
cat "$RECORDED/$check-$recording.txt"
[ $recording = clean ]
