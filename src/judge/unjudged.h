/* The letters of text that is not judged at all: it is too large, or is no whole record. */
#ifndef JLSIFT_JUDGE_UNJUDGED_H
#define JLSIFT_JUDGE_UNJUDGED_H

#include "framing/framer.h"
#include "judge/contract.h"

void refuse_long_line(const Contract *contract, const Line *line, Judgement *judgement,
                      Arena *arena);

/* For a line that memory ran out on. */
void refuse_unfit_line(Judgement *judgement, Arena *arena);

/* It gives the parser's own finding, where that says more than the framer's. */
void refuse_fragment(JsonParser *parser, const Line *line, Judgement *judgement, Arena *arena);

#endif
