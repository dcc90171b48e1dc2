#!/bin/sh
# Usage: week.sh FOLDER
#
# Walks a week with jlsift in a new FOLDER: sift and load each night, report, change the schema,
# replay, and load again. The week before is sifted too, for the report to compare with.
# It needs jlsift, jlsift-report and psql on the PATH, and makes its tables in the database that
# PGDATABASE, PGHOST and the like name.
set -eu

sample=$(cd "$(dirname "$0")" && pwd)
mkdir "${1:?usage: week.sh FOLDER}"
cd "$1"
python3 "$sample/generate.py" nights
cp "$sample/ticket.schema.json" "$sample/ticket.rules.json" .
mkdir summaries

sift() {
    jlsift --schema ticket.schema.json --rules ticket.rules.json \
        --payload /answer --id /ticket --stop /stop --repair=fence --carry model=/model \
        --accepted accepted.jsonl --rejected letters.jsonl --dead-letter letters.jsonl "$@"
}

load() {
    psql -X -q -f "$sample/load.sql" <accepted.jsonl
}

count_rows() {
    echo "$1: $(psql -X -At -c 'SELECT count(*) FROM tickets') rows"
}

# What cron would run. SOURCE_DATE_EPOCH sets the clock, since these nights pass quickly.
night() {
    SOURCE_DATE_EPOCH=$(date -u -d "$1 02:00" +%s)
    export SOURCE_DATE_EPOCH
    sift --quiet --audit audit.jsonl --summary "summaries/$1.json" "nights/$1.jsonl.gz"
    load
}

for input in nights/*.jsonl.gz; do
    night "$(basename "$input" .jsonl.gz)"
done
count_rows "After the nights"

night 2026-05-14
count_rows "After the last night was run again"

# The review. Its largest cause is a category that the schema lacks.
jlsift-report --since 2026-05-08 --until 2026-05-14 --top 3 letters.jsonl summaries/*.json
jlsift-report --since 2026-05-08 --until 2026-05-14 --html report.html \
    letters.jsonl audit.jsonl summaries/*.json

# The fix.
sed 's/"technical"/&, "subscription"/' "$sample/ticket.schema.json" >ticket.schema.json

# Take the queue out of the writers' way, put back what the fix does not touch, and replay the
# rest. A letter that is still bad joins the queue again.
mv letters.jsonl taken.jsonl
jlsift-report --letters --rule enum --path /category --invert taken.jsonl >>letters.jsonl
jlsift-report --letters --rule enum --path /category taken.jsonl >to-replay.jsonl
sift --replay --summary replay.json to-replay.jsonl
load
count_rows "After the replay"

# What is left. The replay's accepted records show which letters are mended.
jlsift-report --since 2026-05-08 --until 2026-05-14 --open --top 1 \
    taken.jsonl accepted.jsonl summaries/*.json
