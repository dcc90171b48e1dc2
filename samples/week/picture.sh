#!/bin/sh
# Usage: picture.sh FOLDER
#
# Draws report.png, the README's picture, from the page that week.sh left in FOLDER. Needs Chromium.
set -eu

sample=$(dirname "$0")
python3 "$sample/../../tests/tools/browse.py" --width 960 --height 1281 \
    "${1:?usage: picture.sh FOLDER}/report.html" \
    'click:details:nth-of-type(4) summary' "save:$sample/report.png"
