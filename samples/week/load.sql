-- Loads accepted records into PostgreSQL, all or none, and each of them once:
--
--     psql -X -q -f load.sql < accepted.jsonl
--
-- A record's key is the same whenever its line is sifted, replayed or retried, provided that its
-- input goes by the same name. So a night can be run again without harm.
\set ON_ERROR_STOP on
SET client_encoding = 'UTF8';
SET client_min_messages = warning;
BEGIN;

CREATE TABLE IF NOT EXISTS tickets (key text PRIMARY KEY, id text, value jsonb NOT NULL);

-- jsonb cannot hold \u0000, or a number like 1e999999. Such a record is kept here, as text, so
-- that it neither stops the load nor is lost.
CREATE TABLE IF NOT EXISTS tickets_set_aside (key text PRIMARY KEY, record text NOT NULL);

CREATE FUNCTION pg_temp.jsonb_or_null(line text) RETURNS jsonb LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN line::jsonb;
EXCEPTION WHEN untranslatable_character OR numeric_value_out_of_range THEN
    RETURN NULL;
END $$;

CREATE TEMPORARY TABLE incoming (
    line text,
    key text GENERATED ALWAYS AS (substring(line FROM '"key":"([0-9a-f]{32})"')) STORED,
    record jsonb GENERATED ALWAYS AS (pg_temp.jsonb_or_null(line)) STORED
);

-- COPY's text format would undo JSON's backslashes, and plain CSV would split at its commas. The
-- bytes 1 and 2 never stand bare in JSON, so with these each line arrives whole and unchanged.
\copy incoming (line) FROM pstdin WITH (FORMAT csv, QUOTE e'\x01', DELIMITER e'\x02')

-- Bare values have no key, and would all be passed over without a word.
DO $$
BEGIN
    IF EXISTS (SELECT FROM incoming WHERE line ~ '\S' AND (key IS NULL OR line !~ '^\s*\{\s*"jlsift"\s*:')) THEN
        RAISE EXCEPTION 'a line is not a record of jlsift''s; sift with --emit record';
    END IF;
END $$;

INSERT INTO tickets
SELECT key, record ->> 'id', record -> 'value' FROM incoming WHERE record ->> 'verdict' = 'accepted'
ON CONFLICT (key) DO NOTHING;

INSERT INTO tickets_set_aside
SELECT key, line FROM incoming WHERE record IS NULL
ON CONFLICT (key) DO NOTHING;

COMMIT;
