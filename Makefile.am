AM_CPPFLAGS = -include config.h -I$(srcdir)/src $(CORE_CFLAGS) $(SCHEMA_CFLAGS) $(IDN2_CFLAGS) \
	$(SQLITE_CFLAGS) $(POSTGRES_CFLAGS) $(CURL_CFLAGS) $(CMOCKA_CFLAGS)
# One set of objects serves the programs and the shared library, which takes only the functions
# that it reaches. With hidden names, position independence costs the programs next to nothing.
AM_CFLAGS = -std=c11 -pthread -fPIC -fvisibility=hidden -ffunction-sections -fdata-sections \
	$(WARNING_CFLAGS) $(WERROR_CFLAGS) $(HARDENING_CFLAGS)
# base/memory.c says why free() is wrapped.
AM_LDFLAGS = -Wl,--wrap=free $(LINK_FLAGS)
ARFLAGS = cr

## Programs

bin_PROGRAMS = jlsift jlsift-retry jlsift-report jlsift-eval jlsift-infer
CONTRACT_LIBS = $(SCHEMA_LIBS) $(IDN2_LIBS) $(CSV_LIBS) $(SQLITE_LIBS)

jlsift_SOURCES = src/cli/jlsift_main.c
jlsift_LDADD = libjlsift.a $(CONTRACT_LIBS) $(CORE_LIBS)

jlsift_retry_SOURCES = src/cli/retry_main.c
jlsift_retry_LDADD = libjlsift.a $(CONTRACT_LIBS) $(CORE_LIBS) $(CURL_LIBS)

jlsift_report_SOURCES = src/cli/report_main.c
nodist_jlsift_report_SOURCES = page_assets.c
jlsift_report_LDADD = libjlsift.a $(CORE_LIBS)

jlsift_eval_SOURCES = src/cli/eval_main.c
jlsift_eval_LDADD = libjlsift.a $(CORE_LIBS)

jlsift_infer_SOURCES = src/cli/infer_main.c
jlsift_infer_LDADD = libjlsift.a $(SCHEMA_LIBS) $(IDN2_LIBS) $(CORE_LIBS)

PAGE_ASSETS = $(srcdir)/src/report/page.css $(srcdir)/src/report/page.js

page_assets.c: $(srcdir)/src/report/embed.sh $(PAGE_ASSETS)
	$(AM_V_GEN)$(SHELL) $(srcdir)/src/report/embed.sh $(PAGE_ASSETS) >$@.new && mv $@.new $@

## The shared library. Only ELF systems are supported, so it needs no libtool.

SONAME = libjlsift.so.1
sharedlibdir = $(libdir)
sharedlib_PROGRAMS = libjlsift.so.1
libjlsift_so_1_SOURCES = \
	src/library/ask.c src/library/call.c src/library/call.h src/library/contract.c \
	src/library/handles.h src/library/judge.c src/library/result.c src/library/settings.c \
	src/library/settings.h src/library/stack.c src/library/stack.h
libjlsift_so_1_LDFLAGS = $(AM_LDFLAGS) -shared -Wl,-soname,$(SONAME) -Wl,--gc-sections \
	-Wl,--version-script=$(srcdir)/src/library/libjlsift.map
libjlsift_so_1_LDADD = libjlsift.a $(CONTRACT_LIBS) $(CORE_LIBS)
EXTRA_libjlsift_so_1_DEPENDENCIES = src/library/libjlsift.map
# A distribution's -pie would win over -shared.
libjlsift_so_1_LINK = $(CCLD) $(AM_CFLAGS) $(CFLAGS) $(LDFLAGS:-pie=) $(libjlsift_so_1_LDFLAGS) -o $@
include_HEADERS = src/library/jlsift.h

# jlsift.pc is written only now, since `make install` may be given another prefix.
install-data-hook:
	ln -sf $(SONAME) '$(DESTDIR)$(libdir)/libjlsift.so'
	$(MKDIR_P) '$(DESTDIR)$(libdir)/pkgconfig'
	umask 022 && sed -e 's|[@]libdir@|$(libdir)|' -e 's|[@]includedir@|$(includedir)|' \
		-e 's|[@]VERSION@|$(VERSION)|' $(srcdir)/src/library/jlsift.pc.in \
		>'$(DESTDIR)$(libdir)/pkgconfig/jlsift.pc'

## The manual and bash completion

dist_man_MANS = \
	man/jlsift-cel.7 man/jlsift-eval.1 man/jlsift-guide.7 man/jlsift-infer.1 \
	man/jlsift-providers.7 man/jlsift-record.5 man/jlsift-repair.7 man/jlsift-report.1 \
	man/jlsift-retry.1 man/jlsift-rules.5 man/jlsift-schema.7 man/jlsift.1 man/jlsift.3

# Bash loads a completion by the command's name.
completiondir = $(datadir)/bash-completion/completions

install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(completiondir)'
	for name in $(bin_PROGRAMS); do \
		$(INSTALL_DATA) $(srcdir)/src/cli/jlsift.bash "$(DESTDIR)$(completiondir)/$$name" || exit; done

uninstall-local:
	rm -f '$(DESTDIR)$(libdir)/libjlsift.so' '$(DESTDIR)$(libdir)/pkgconfig/jlsift.pc'
	for name in $(bin_PROGRAMS); do rm -f "$(DESTDIR)$(completiondir)/$$name"; done

## Tests

check_PROGRAMS = \
	tests/unit/base tests/unit/cell tests/unit/coprocess tests/unit/decoder \
	tests/unit/format tests/unit/guard tests/unit/judge tests/unit/library tests/unit/number \
	tests/unit/outage tests/unit/parse tests/unit/pattern tests/unit/pattern_property \
	tests/unit/quantity tests/unit/repair tests/unit/splitting
LDADD = libjlsift.a $(CONTRACT_LIBS) $(CORE_LIBS) $(CMOCKA_LIBS)

# This one sees only the header and the shared object, as any other caller does.
tests_unit_library_LDADD = $(SONAME) $(CMOCKA_LIBS)
tests_unit_library_DEPENDENCIES = $(SONAME)
tests_unit_library_LDFLAGS = -Wl,-rpath,'$$ORIGIN/../..'

BATS_TESTS = \
	tests/cli/cel.bats tests/cli/codecs.bats tests/cli/commands.bats \
	tests/cli/completion.bats tests/cli/dialects.bats tests/cli/drift-counts.bats \
	tests/cli/eval.bats tests/cli/examples.bats tests/cli/fault-memory.bats \
	tests/cli/fault-output.bats tests/cli/fault-queue.bats tests/cli/fault-signal.bats \
	tests/cli/fault-sweep.bats tests/cli/fill.bats tests/cli/framing.bats \
	tests/cli/guide.bats tests/cli/infer.bats tests/cli/library.bats tests/cli/logs.bats \
	tests/cli/night.bats tests/cli/orders.bats tests/cli/parsing.bats tests/cli/payload.bats \
	tests/cli/postgres.bats tests/cli/provider.bats tests/cli/python.bats \
	tests/cli/reading.bats tests/cli/released.bats tests/cli/repair.bats \
	tests/cli/replay-care.bats tests/cli/replay.bats tests/cli/report-drift.bats \
	tests/cli/report-inputs.bats tests/cli/report-page.bats tests/cli/report-review.bats \
	tests/cli/report.bats tests/cli/requests.bats tests/cli/retry-apis.bats \
	tests/cli/retry-batch.bats tests/cli/retry-cost.bats tests/cli/retry-endpoint.bats \
	tests/cli/retry-fault.bats tests/cli/retry-guard.bats tests/cli/retry.bats \
	tests/cli/review-memory.bats tests/cli/rules-cost.bats tests/cli/rules.bats \
	tests/cli/scanner.bats tests/cli/schema-cost.bats tests/cli/schema-errors.bats \
	tests/cli/schema-loading.bats tests/cli/schema-suite.bats tests/cli/sqlite.bats \
	tests/cli/stored.bats tests/cli/streams.bats tests/cli/tables.bats tests/cli/tags.bats \
	tests/cli/tools.bats tests/cli/week.bats tests/cli/yaml.bats

TEST_HELPERS = \
	tests/cli/common.bash tests/cli/fault.bash tests/cli/report.bash tests/cli/retry.bash \
	tests/cli/rules.bash tests/cli/schema.bash tests/fuzz/fuzz.h tests/unit/guarded_pages.h \
	tests/unit/pattern_search.h tests/unit/same_parse.h tests/unit/splitting.h \
	tests/unit/unit.h

# Those in which threads share something. CI runs them under ThreadSanitizer.
THREADED_TESTS = \
	tests/unit/outage tests/cli/drift-counts.bats tests/cli/fault-queue.bats tests/cli/infer.bats \
	tests/cli/logs.bats tests/cli/night.bats tests/cli/orders.bats tests/cli/replay.bats \
	tests/cli/report-inputs.bats tests/cli/requests.bats tests/cli/retry-fault.bats \
	tests/cli/sqlite.bats tests/cli/tags.bats tests/unit/library

TESTS = $(check_PROGRAMS) $(BATS_TESTS)
TEST_EXTENSIONS = .bats
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
BATS_LOG_DRIVER = $(LOG_DRIVER)
BATS_LOG_COMPILER = bats --tap --print-output-on-failure
AM_TESTS_ENVIRONMENT = export CMOCKA_MESSAGE_OUTPUT=TAP JLSIFT_BUILD='$(abs_builddir)';

# Preloaded into the programs. It is built without CFLAGS, which may ask for a sanitizer.
check_DATA = tests/failing.so

tests/failing.so: $(srcdir)/tests/tools/failing.c
	$(AM_V_CCLD)$(MKDIR_P) tests && $(CC) -std=c11 -D_GNU_SOURCE $(WARNING_CFLAGS) \
		$(WERROR_CFLAGS) -shared -fPIC -o $@ $(srcdir)/tests/tools/failing.c

installcheck-local:
	$(srcdir)/tests/tools/check-installed '$(DESTDIR)$(bindir)' '$(DESTDIR)$(mandir)' \
		'$(DESTDIR)$(completiondir)' '$(DESTDIR)$(libdir)'

# Built by tests/fuzz/run alone.
EXTRA_PROGRAMS = \
	tests/fuzz/archive tests/fuzz/framing tests/fuzz/letter tests/fuzz/pattern \
	tests/fuzz/repair tests/fuzz/rule tests/fuzz/scanner tests/fuzz/schema \
	tests/fuzz/splitting tests/fuzz/yaml

.PHONY: bench check-growth check-pip check-spark check-model

bench: all
	$(srcdir)/tests/bench/run . $(BENCH_FLAGS)
	$(srcdir)/tests/tools/install-python-tools
	$(srcdir)/build-python/bin/python $(srcdir)/tests/bench/infer . speed
	$(srcdir)/tests/bench/python .
if HAVE_CURL
	$(srcdir)/tests/bench/retry .
endif

# It compiles the tree twice more, so `make check` leaves it out.
check-pip:
	$(srcdir)/tests/tools/check-pip

# It takes minutes, so `make check` runs only a slice.
check-growth: all
	$(srcdir)/tests/tools/growth.py .

# A conda environment, made on first use. Name another to share it between build folders.
PYSPARK_PREFIX = $(abs_builddir)/pyspark

# It needs Java and pyspark, so `make check` leaves it out.
check-spark: jlsift$(EXEEXT) jlsift-report$(EXEEXT)
	$(srcdir)/tests/spark/install '$(PYSPARK_PREFIX)'
	PYSPARK_PREFIX='$(PYSPARK_PREFIX)' JLSIFT_BUILD='$(abs_builddir)' \
		bats --timing --print-output-on-failure $(srcdir)/tests/spark/job.bats

# What the model's run installs, and the answers that it keeps. Name another folder to share them.
MODEL_PREFIX = $(abs_builddir)/model
MODEL = HuggingFaceTB/SmolLM2-360M-Instruct

# It downloads a model and runs it for half an hour, so `make check` leaves it out.
check-model: jlsift$(EXEEXT) jlsift-retry$(EXEEXT) jlsift-eval$(EXEEXT)
	$(srcdir)/tests/model/install '$(MODEL_PREFIX)' '$(MODEL)'
	PATH='$(abs_builddir)':"$$PATH":'$(MODEL_PREFIX)/llama/bin' '$(MODEL_PREFIX)/venv/bin/python' -B \
		$(srcdir)/tests/model/run.py '$(MODEL_PREFIX)/$(MODEL).gguf' '$(MODEL_PREFIX)/$(MODEL).run'

## The tarball, and cleaning

EXTRA_DIST = \
	src/library/jlsift.pc.in src/library/libjlsift.map src/python/README.md src/python/jlsift \
	src/python/native.c src/python/pyproject.toml src/python/setup.py tests/library \
	bootstrap samples src/README.md src/cli/jlsift.bash \
	src/report/embed.sh src/report/page.css src/report/page.js \
	tests/bench tests/cases tests/fixtures tests/model tests/spark tests/tools \
	tests/fuzz/keywords.json \
	tests/fuzz/run tests/fuzz/seed tests/requirements.txt $(TEST_HELPERS) $(BATS_TESTS)

CLEANFILES = page_assets.c tests/failing.so

distclean-local:
	rm -rf bench model pyspark

## One archive holds all but the mains; each program takes from it what it uses.

noinst_LIBRARIES = libjlsift.a

libjlsift_a_SOURCES = \
	src/cli/contract_options.c src/cli/framing_options.c src/cli/groups.h src/cli/options.c \
	src/cli/options.h src/cli/program.c src/cli/program.h src/cli/setters.c \
	src/cli/stream_options.c

libjlsift_a_SOURCES += \
	src/report/advice.c src/report/advice.h src/report/aggregate.c src/report/aggregate.h \
	src/report/assets.h src/report/chart.c src/report/chart.h src/report/commands.c \
	src/report/commands.h src/report/count_table.c src/report/count_table.h \
	src/report/damage.c src/report/damage.h src/report/details.c src/report/details.h \
	src/report/drift.c src/report/drift.h src/report/excerpt.c src/report/excerpt.h \
	src/report/extract.c src/report/extract.h src/report/figures.c src/report/figures.h \
	src/report/letter_index.c src/report/letter_index.h src/report/locate.c \
	src/report/locate.h src/report/member_history.c src/report/member_history.h \
	src/report/notes.c src/report/notes.h src/report/page.c src/report/page.h \
	src/report/page_causes.c src/report/redact.c src/report/redact.h src/report/report.c \
	src/report/report.h src/report/run_faults.c src/report/run_faults.h \
	src/report/selection.c src/report/selection.h src/report/standing.c \
	src/report/standing.h src/report/sum.c src/report/sum.h src/report/timeline.c \
	src/report/timeline.h src/report/top_values.c src/report/top_values.h src/report/trend.c \
	src/report/trend.h src/report/view_json.c src/report/view_page.c \
	src/report/view_terminal.c src/report/views.h src/report/words.c src/report/words.h

libjlsift_a_SOURCES += \
	src/eval/answer.c src/eval/answer.h src/eval/classes.c src/eval/classes.h \
	src/eval/compare.c src/eval/compare.h src/eval/eval.c src/eval/eval.h src/eval/gold.c \
	src/eval/gold.h src/eval/join.c src/eval/join.h src/eval/labels.c src/eval/labels.h \
	src/eval/pairing.c src/eval/pairing.h src/eval/score.c src/eval/score.h \
	src/eval/view_json.c src/eval/view_terminal.c src/eval/views.h

libjlsift_a_SOURCES += \
	src/infer/claims.c src/infer/claims.h src/infer/infer.c src/infer/infer.h \
	src/infer/learn.c src/infer/learn.h src/infer/member_order.c src/infer/member_order.h \
	src/infer/save.c src/infer/save.h src/infer/schema_view.c src/infer/table_view.c \
	src/infer/views.h

libjlsift_a_SOURCES += \
	src/display/numbers.c src/display/numbers.h src/display/table.c src/display/table.h

libjlsift_a_SOURCES += \
	src/retry/api.c src/retry/api.h src/retry/api_anthropic.c src/retry/api_chat.c \
	src/retry/api_gemini.c src/retry/api_responses.c src/retry/batch_results.c \
	src/retry/checker.c src/retry/checker.h src/retry/classify.c src/retry/classify.h \
	src/retry/command.c src/retry/conversation.c src/retry/conversation.h src/retry/job.c \
	src/retry/job.h src/retry/journal.c src/retry/journal.h src/retry/letter_input.c \
	src/retry/letter_input.h src/retry/member_names.c src/retry/member_names.h \
	src/retry/options.h src/retry/prompt.c src/retry/prompt.h src/retry/reorder_queue.c \
	src/retry/reorder_queue.h src/retry/request.c src/retry/request.h src/retry/retry.c \
	src/retry/retry.h src/retry/scheduler.c src/retry/scheduler.h src/retry/secret.c \
	src/retry/secret.h src/retry/settings.c src/retry/settings.h src/retry/steps.c \
	src/retry/steps.h src/retry/threaded_transport.c src/retry/transport.h \
	src/retry/write_batch.c

libjlsift_a_SOURCES += \
	src/guard/atoms.c src/guard/atoms.h src/guard/changes.c src/guard/changes.h \
	src/guard/enum_match.c src/guard/enum_match.h src/guard/faults.c src/guard/faults.h \
	src/guard/guard.c src/guard/guard.h src/guard/moves.c src/guard/moves.h \
	src/guard/nesting.c src/guard/nesting.h src/guard/quantity.c src/guard/quantity.h \
	src/guard/retype.c src/guard/retype.h

libjlsift_a_SOURCES += \
	src/pipeline/batch_reader.c src/pipeline/batch_reader.h src/pipeline/console.c \
	src/pipeline/console.h src/pipeline/describe.c src/pipeline/describe.h \
	src/pipeline/destination.c src/pipeline/destination.h src/pipeline/drift.c \
	src/pipeline/drift.h src/pipeline/filter.c src/pipeline/filter.h \
	src/pipeline/folder_plan.c src/pipeline/folder_plan.h src/pipeline/folder_run.c \
	src/pipeline/folder_run.h src/pipeline/layout.c src/pipeline/layout.h \
	src/pipeline/long_line.c src/pipeline/long_line.h src/pipeline/manifest.c \
	src/pipeline/manifest.h src/pipeline/options.h src/pipeline/ordered_lock.h \
	src/pipeline/output_batch.c src/pipeline/output_batch.h src/pipeline/record_reader.c \
	src/pipeline/record_reader.h src/pipeline/routes.c src/pipeline/routes.h \
	src/pipeline/shortage.c src/pipeline/shortage.h src/pipeline/sift_run.c \
	src/pipeline/sift_run.h src/pipeline/sifter.c src/pipeline/sifter.h \
	src/pipeline/stale_summary.c src/pipeline/stale_summary.h src/pipeline/streams.c \
	src/pipeline/streams.h src/pipeline/threads.c src/pipeline/threads.h \
	src/pipeline/workers.c src/pipeline/workers.h

libjlsift_a_SOURCES += \
	src/profile/count.c src/profile/ids.c src/profile/ids.h src/profile/node.h \
	src/profile/profile.c src/profile/profile.h src/profile/values.c src/profile/values.h

libjlsift_a_SOURCES += \
	src/judge/contract.c src/judge/contract.h src/judge/duplicate_ids.c \
	src/judge/duplicate_ids.h src/judge/input_shape.c src/judge/input_shape.h \
	src/judge/judge.c src/judge/judge.h src/judge/line_value.c src/judge/line_value.h \
	src/judge/replay.c src/judge/replay.h src/judge/request_tracker.c \
	src/judge/request_tracker.h src/judge/schema_set.c src/judge/schema_set.h \
	src/judge/selector.c src/judge/selector.h src/judge/stamp.c src/judge/stamp.h \
	src/judge/tool_calls.c src/judge/tool_calls.h src/judge/unjudged.c src/judge/unjudged.h

libjlsift_a_SOURCES += \
	src/payload/answer.c src/payload/answer.h src/payload/call_list.c \
	src/payload/call_list.h src/payload/decode.c src/payload/decode.h src/payload/payload.c \
	src/payload/payload.h src/payload/repetition.c src/payload/repetition.h

libjlsift_a_SOURCES += \
	src/repair/candidate.c src/repair/candidate.h src/repair/difference.c \
	src/repair/difference.h src/repair/elision.c src/repair/elision.h src/repair/enclosure.c \
	src/repair/enclosure.h src/repair/escapes.c src/repair/escapes.h src/repair/fragment.c \
	src/repair/fragment.h src/repair/latex.c src/repair/latex.h src/repair/lexer.c \
	src/repair/lexer.h src/repair/marker_shapes.c src/repair/marker_shapes.h \
	src/repair/markers.c src/repair/markers.h src/repair/marks.h \
	src/repair/mend.c src/repair/mend.h src/repair/pieces.c src/repair/pieces.h \
	src/repair/repair.c src/repair/repair.h src/repair/rival.c src/repair/rival.h

libjlsift_a_SOURCES += \
	src/provider/calls.c src/provider/calls.h src/provider/prefill.c src/provider/prefill.h \
	src/provider/provider.c src/provider/provider.h src/provider/reply.c \
	src/provider/reply.h src/provider/requests.c src/provider/requests.h \
	src/provider/shapes.c src/provider/shapes.h src/provider/stop.c src/provider/stop.h \
	src/provider/tools.c src/provider/tools.h src/provider/unread_calls.c \
	src/provider/unread_calls.h

libjlsift_a_SOURCES += \
	src/rules/cache.c src/rules/cache.h src/rules/cell.c src/rules/cell.h src/rules/check.c \
	src/rules/command.c src/rules/command.h src/rules/csv.c src/rules/database.c \
	src/rules/database.h src/rules/examples.c src/rules/feedback.c src/rules/feedback.h \
	src/rules/fill.c src/rules/header.c src/rules/header.h src/rules/lint.c src/rules/load.c \
	src/rules/outage.c src/rules/outage.h src/rules/program.h src/rules/rows.c \
	src/rules/rows.h src/rules/rules.c src/rules/rules.h src/rules/runner.c \
	src/rules/runner.h src/rules/sheet.c src/rules/sheet.h src/rules/spec.c src/rules/spec.h \
	src/rules/table.c src/rules/table.h src/rules/table_file.c src/rules/table_file.h

libjlsift_a_SOURCES += \
	src/expr/access.c src/expr/access.h src/expr/check.c src/expr/compiler.c \
	src/expr/compiler.h src/expr/duration.c src/expr/duration.h src/expr/evaluate.c \
	src/expr/explain.c src/expr/expr.h src/expr/function.c src/expr/function.h \
	src/expr/function_conversion.c src/expr/function_format.c src/expr/function_list.c \
	src/expr/function_number.c src/expr/function_search.c src/expr/function_set.c \
	src/expr/function_string.c src/expr/function_time.c src/expr/lexer.c src/expr/lexer.h \
	src/expr/loops.c src/expr/loops.h src/expr/names.c src/expr/node.h src/expr/operators.c \
	src/expr/operators.h src/expr/parse.c src/expr/place.c src/expr/place.h src/expr/run.c \
	src/expr/run.h src/expr/set.c src/expr/set.h src/expr/value.c src/expr/value.h \
	src/expr/zone.c src/expr/zone.h

libjlsift_a_SOURCES += \
	src/schema/best_branch.c src/schema/branch_filter.c src/schema/branch_filter.h \
	src/schema/bundle.c src/schema/bundle.h src/schema/catalog.c src/schema/catalog.h \
	src/schema/check.c src/schema/check.h src/schema/check_array.c src/schema/check_logic.c \
	src/schema/check_object.c src/schema/check_scalar.c src/schema/compile.c \
	src/schema/compile.h src/schema/compile_discriminator.c src/schema/compile_nested.c \
	src/schema/compile_scalar.c src/schema/compiler.h src/schema/dialect.c \
	src/schema/discriminator.c src/schema/discriminator.h src/schema/entry.c \
	src/schema/entry.h src/schema/explain.c src/schema/explain.h src/schema/explain_nested.c \
	src/schema/explain_union.c src/schema/explain_value.c src/schema/format_choice.c \
	src/schema/format_choice.h src/schema/gemini.c src/schema/gemini.h \
	src/schema/inheritance.c src/schema/inheritance.h src/schema/keyword.c \
	src/schema/keyword.h src/schema/link.c src/schema/lint.c src/schema/marks.h \
	src/schema/memo.c src/schema/memo.h src/schema/meta.c src/schema/meta.h \
	src/schema/names.c src/schema/names.h src/schema/node.h src/schema/nullable.c \
	src/schema/reference.c src/schema/schema.c src/schema/schema.h src/schema/scope.c \
	src/schema/scope.h src/schema/strict.c src/schema/tag.c src/schema/unquote.c \
	src/schema/uri.c src/schema/uri.h src/schema/values.c src/schema/values.h \
	src/schema/walk.c src/schema/walk.h src/schema/walk_expand.c

libjlsift_a_SOURCES += \
	src/format/date_hint.c src/format/date_hint.h src/format/format.c src/format/format.h \
	src/format/hint.c src/format/host.c src/format/host.h src/format/idna.h src/format/uri.c \
	src/format/uri.h

libjlsift_a_SOURCES += \
	src/regex/captures.c src/regex/char_set.c src/regex/char_set.h src/regex/fixed.c \
	src/regex/fixed.h src/regex/parse.c src/regex/parse_atom.c src/regex/pattern.c \
	src/regex/pattern.h src/regex/reader.h src/regex/runs.c src/regex/runs.h \
	src/regex/simplify.c src/regex/split.c src/regex/split.h src/regex/translate.c \
	src/regex/translate.h src/regex/tree.h

libjlsift_a_SOURCES += \
	src/record/budget.c src/record/budget.h src/record/finding.c src/record/finding.h \
	src/record/judgement.c src/record/judgement.h src/record/key.c src/record/key.h \
	src/record/key_set.c src/record/key_set.h src/record/labels.c src/record/labels.h \
	src/record/record.c src/record/record.h src/record/record_read.c src/record/redact.c \
	src/record/redact.h src/record/retries.c src/record/retries.h src/record/stored.c \
	src/record/stored.h src/record/summary.c src/record/summary.h \
	src/record/summary_format.c

libjlsift_a_SOURCES += \
	src/framing/collector.c src/framing/collector.h src/framing/cri.c src/framing/cri.h \
	src/framing/cri_splitter.c src/framing/envelope.c src/framing/envelope.h \
	src/framing/framer.c src/framing/framer.h src/framing/framing.c src/framing/framing.h \
	src/framing/lines.c src/framing/lines.h src/framing/lookahead.c src/framing/lookahead.h \
	src/framing/record_framer.c src/framing/record_framer.h src/framing/resume.c \
	src/framing/resume.h src/framing/splitter.h src/framing/value_splitter.c

libjlsift_a_SOURCES += \
	src/json/arithmetic.c src/json/arithmetic.h src/json/builder.h src/json/compare.c \
	src/json/compare.h src/json/diagnose.c src/json/diagnose.h src/json/document.c \
	src/json/document.h src/json/duplicates.c src/json/duplicates.h src/json/members.h \
	src/json/number.c src/json/number.h src/json/parse.c src/json/parse.h src/json/pointer.c \
	src/json/pointer.h src/json/sax.c src/json/sax.h src/json/scanner.c src/json/scanner.h \
	src/json/screen.c src/json/screen.h src/json/skim.c src/json/skim.h src/json/stops.c \
	src/json/stops.h src/json/tape.c src/json/tape.h src/json/write.c src/json/write.h \
	src/json/yaml.c src/json/yaml.h src/json/yaml_scalar.c src/json/yaml_scalar.h

libjlsift_a_SOURCES += \
	src/io/coprocess.c src/io/coprocess.h src/io/deadline.c src/io/deadline.h \
	src/io/decoder.c src/io/decoder.h src/io/file.c src/io/file.h src/io/folder.c \
	src/io/folder.h src/io/frame_trial.c src/io/frame_trial.h src/io/input.c src/io/input.h \
	src/io/output.c src/io/output.h src/io/path.c src/io/path.h src/io/source.c \
	src/io/source.h

libjlsift_a_SOURCES += \
	src/codec/bzip2.c src/codec/codec.c src/codec/codec.h src/codec/encoder.c \
	src/codec/format.h src/codec/gzip.c src/codec/inflater.c src/codec/inflater.h \
	src/codec/xz.c src/codec/zstd.c

libjlsift_a_SOURCES += \
	src/base/arena.c src/base/arena.h src/base/base64.c src/base/base64.h src/base/buffer.c \
	src/base/buffer.h src/base/calendar.c src/base/calendar.h src/base/cancel.c \
	src/base/cancel.h src/base/cause.c src/base/cause.h src/base/clock.c src/base/clock.h \
	src/base/diag.c src/base/diag.h src/base/map.c src/base/map.h src/base/memory.c \
	src/base/memory.h src/base/memory_exit.c src/base/normalize.c src/base/normalize.h \
	src/base/recovery.h src/base/signals.c src/base/signals.h src/base/suggest.c \
	src/base/suggest.h src/base/take.h src/base/terminal.c src/base/terminal.h \
	src/base/text.c src/base/text.h src/base/text_list.h

if HAVE_CURL
libjlsift_a_SOURCES += src/retry/endpoint.c src/retry/endpoint_address.c \
	src/retry/endpoint_address.h
else
libjlsift_a_SOURCES += src/retry/endpoint_absent.c
endif
if HAVE_POSTGRES
libjlsift_a_SOURCES += src/rules/libpq.c src/rules/libpq.h src/rules/postgres.c
endif
if HAVE_SQLITE
libjlsift_a_SOURCES += src/rules/sqlite.c
endif
if HAVE_IDN2
libjlsift_a_SOURCES += src/format/idna.c
endif
