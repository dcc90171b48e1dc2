#!/usr/bin/env bats
# Tables in CSV and JSON Lines files.
# shellcheck disable=SC2154  # bats sets stderr

load common
load rules

# catalog TEXT [MEMBERS]: t.csv, from printf's %b, and a rule on its price and name.
catalog() {
    printf '%b' "$1" >t.csv
    table_rule "{\"file\": \"t.csv\", \"key\": \"sku\", \"numbers\": [\"price\"] ${2:-}}" \
        't[self.sku].price == self.price && t[self.sku].name == self.name'
}

# The catalog has just these two rows.
reads_right() {
    catalog "$@"
    judge '{"sku":"007","name":"tie","price":0.5}' '{"sku":"A1","name":"a, b","price":1234.5}' \
        '{"sku":"007","name":"tie","price":5}' '{"sku":"7","name":"tie","price":0.5}'
    same "$status: $(reasons)" "0: ok ok rule rule"
}

@test "a CSV file gives the same rows however it was saved" {
    reads_right 'sku,name,price\n007,tie,0.5\nA1,"a, b",1234.5\n'
    reads_right '\xef\xbb\xbfsku,name,price\r\n007,tie,0.5\r\nA1,"a, b",1234.5'
    reads_right 'sku,name,price\r007,tie,0.5\rA1,"a, b",1234.5\r'
    reads_right 'sku\tname\tprice\n007\ttie\t0.5\nA1\ta, b\t1234.5\n'
    reads_right 'sku|name|price\n007|tie|.5\nA1|a, b|1.2345E+3\n'
    reads_right 'sep=;\nsku;name;price\n007;tie;0.5\nA1;a, b;1234.5\n'
    reads_right 'sep=:\nsku:name:price\n007:tie:0.5\nA1:a, b:1234.5\n'
    reads_right '"sku","name","price"\n"007","tie","0.5"\n"A1","a, b","1234.5"\n'
    reads_right ' sku , name , price \n 007 ," tie ", 0.5\n A1\xc2\xa0, "a, b" ,+1234.5 \n'
}

@test "a quote within a cell that does not start with one is plain text" {
    reads_right 'sku,name,price\n="007",tie,0.5\n"=""A1""","a, b",1234.5\n'
    catalog 'sku,name,price\nA1,TV 32",1\nB2,a "b" c,2\n'
    judge '{"sku":"A1","name":"TV 32\"","price":1}' '{"sku":"B2","name":"a \"b\" c","price":2}'
    same "$(reasons)" "ok ok"
}

@test "titles, empty rows and unnamed columns are passed over" {
    reads_right 'Prices; by SKU,,\nSorted by,sku\n\nsku,name,price\n,,\n007,tie,0.5\n\nA1,"a, b",1234.5\n,,\n'
    reads_right 'SKU\n,sku,name,price,,\n0,007,tie,0.5,,\n1,A1,"a, b",1234.5,,\n'
}

@test "a header's letter case and spacing do not matter" {
    reads_right 'SKU,Name,PRICE\n007,tie,0.5\nA1,"a, b",1234.5\n'
    printf 'КОД,Unit Name\nA1,box\n' >t.csv
    table_rule '{"file": "t.csv", "key": "код"}' 't[self].unit_name == "box"'
    judge '"A1"'
    same "$(reasons)" ok
}

@test "decimal commas and thousands separators are read where the file shows which is which" {
    reads_right 'sku;name;price\n007;tie;0,5\nA1;a, b;1.234,50\n'
    reads_right 'sku;name;price\n007;tie;0,50\nA1;a, b;1\xe2\x80\xaf234,5\n'
    reads_right 'sku,name,price\n007,tie,0.5\nA1,"a, b","1,234.50"\n'
    catalog 'sku;name;price\nA1;a;1.234\nB2;b;2,5\n'
    judge '{"sku":"A1","name":"a","price":1234}'
    same "$(reasons)" ok
}

@test "a number that could be read in two ways names its row and the fix" {
    catalog 'sku;name;price\nA1;a;12\nB2;b;1.234\n'
    refused 'row 3: column "price": "1.234" could have' '"decimal": ","'
    catalog 'sku,name,price\nB2,b,"1,234"\n'
    refused 'row 2: column "price": "1,234" could have'
    catalog 'sku;name;price\nB2;b;1.234\n' ', "decimal": "."'
    judge '{"sku":"B2","name":"b","price":1.234}'
    same "$(reasons)" ok
}

@test "a wrong CSV file stops the run, and names its row as a spreadsheet counts them" {
    while IFS='|' read -r text message; do
        catalog "$text"
        refused "table t: t.csv: $message"
    done <<'EOF'
Title\r\n\r\nsku,name,price\r\nA1,"two\r\nlines",1\r\nB2,b,$5\r\n|row 5: column "price": "$5" is not a number
sku,name,price\nA1,a,1\nB2,b,2\nA1,c,3\n|row 4: the key "A1" is also in row 2
sku;name;price\nA1;a;1,5\nB2;b;2.5\n|row 3: column "price": "2.5" has "." as its decimal mark, but row 2 has ","
sku,name,price\nA1,a,1,5\n|row 2: it has 4 cells, and the header 3
sku,name,price\n,total,9\n|row 2: its key, "sku", is empty
sku,name,price\nA1,"a,1\nB2,b,2\n|row 2: a quote is out of place or not closed
sku,name,price\nA1,"a,1\nB2,"b",2\n|row 2: a quote is out of place or not closed
sku,name,name,price\n|row 1: two columns are named "name"
skus,name,price\n|there is no column "sku"; did you mean "skus"?
sku,name,cost\n|there is no column "price"; row 1 has "sku", "name", "cost"
sku,name,price\nA1,caf\xe9,1\n|line 2 is not UTF-8 text; convert the file from its own encoding, as with iconv
\xff\xfes\x00k\x00u\x00|line 1 is not UTF-8 text; convert the file from its own encoding, as with iconv -f UTF-16
PK\x03\x04|it is a zip archive or a spreadsheet
\xD0\xCF\x11\xE0|it is a workbook
\n|it is empty
EOF
}

@test "a column that the file lacks is a mistake in the rule" {
    printf 'sku,price\nA1,1\n' >t.csv
    table_rule '{"file": "t.csv", "key": "sku"}' 't[self].pirce == "1"'
    refused price "^"
}

@test "an empty number is null, and an empty or absent text is empty" {
    catalog 'sku,price,name\nA1,,\nB2\n'
    judge '{"sku":"A1","name":"","price":null}' '{"sku":"B2","name":"","price":null}' \
        '{"sku":"A1","name":"","price":0}'
    same "$(reasons)" "ok ok rule"
}

@test "a file's keys are compared as text, and a number by its plain spelling" {
    printf 'id\n7\n008\n' >t.csv
    printf '{"id":7.0}\n{"id":"008"}\n' >t.jsonl
    for file in t.csv t.jsonl; do
        table_rule "{\"file\": \"$file\", \"key\": \"id\"}" 'self in t'
        judge 7 7.0 '"7"' '"008"' '"007"' 8 '"8"' null '[7]'
        same "$(reasons)" "ok ok ok ok rule rule rule rule rule"
    done
}

@test "a JSON Lines table keeps its types, and may be gzipped, beside a rules file elsewhere" {
    mkdir contract
    printf '\xef\xbb\xbf{"id":"a","tags":["x"]}\r\n\r\n{"id":"b","tags":[]}' | gzip >contract/t.gz
    table_rule '{"file": "t.gz", "key": "id"}' '"x" in t[self].tags'
    mv rules.json contract
    run -0 --separate-stderr jlsift --rules contract/rules.json --all <<<$'"a"\n"b"'
    same "$(reasons)" "ok rule"
}

@test "a wrong JSON Lines table stops the run, and names its line" {
    table_rule '{"file": "t.jsonl", "key": "id", "numbers": ["n"]}' 'self in t'
    while IFS='|' read -r text message; do
        printf '%b' "$text" >t.jsonl
        refused "$message"
    done <<'EOF'
{"id":7}\n\n{"id":"7"}\n|line 3: the key "7" is also in line 1
{"id":1}\n{"id":2|line 2:
{"id":1}\n[2]\n|line 2: it is not an object
{"ID":1}\n|line 1: it has no member "id"; did you mean "ID"?
{"id":null}\n|must be a string or a number
{"id":1,"id":2}\n|two members of one name
{"id":1,"n":"2"}\n|"n" is not a number
[{"id":1}]\n|jq -c
EOF
}

@test "a table's file is not written over" {
    catalog 'sku,name,price\n'
    run -2 jlsift --rules rules.json -o t.csv </dev/null
    same "$(cat t.csv)" sku,name,price
}

@test "a wide title that has the key's name, and notes beside the table, are passed over" {
    reads_right 'Prices,sorted,by,SKU\nsku,name,price\n007,tie,0.5\nA1,"a, b",1234.5\n'
    reads_right 'sku,name,price,,\n007,tie,0.5,,ask again\nA1,"a, b",1234.5,,\n'
    catalog 'sku,name,price,\n007,tie,0,5,\n'
    refused "row 2: it has 5 cells, and the header 4"
}

@test "a key that an export has guarded is read, and one that a spreadsheet has ruined is refused" {
    reads_right 'sku,name,price\n"=""007""",tie,0.5\nA1,"a, b",1234.5\n'
    catalog 'sku,name,price\n4.00638E+12,tie,0.5\n'
    refused "row 2: its key, 4.00638E+12, is a long number whose digits"
    catalog 'sku;name;price\n4,00638E+12;tie;0,5\n'
    refused "format the column as text"
}

@test "a rule may spell a column otherwise than the table's definition does" {
    printf 'SKU,Unit Price,Name\nA1,2.5,tie\n' >t.csv
    table_rule '{"file": "t.csv", "key": "SKU", "numbers": ["Unit Price"]}' \
        't[self].unit_price == 2.5 && t[self].sku == self && t[self].?name.orValue("") == "tie"'
    judge '"A1"'
    same "$status: $(reasons)" "0: ok"
}

@test "a table without rows is warned of, and a database given as a file is named" {
    catalog 'sku,name,price\n'
    judge '{}'
    contains "$stderr" "table t: the file has no rows"
    catalog 'SQLite format 3\0'
    refused 'give it as "sqlite"'
}
