#include "framing/resume.h"

bool resume_skip_bom(Text text, bool is_final, size_t *at) {
    Text bom = TEXT("\xEF\xBB\xBF"), rest = text_from(text, *at);
    if (rest.data[0] != bom.data[0])
        return true;
    *at += text_starts_with(rest, bom) ? bom.length : 0;
    return is_final || rest.length >= bom.length || !text_starts_with(bom, rest);
}

/* `c` starts a line. A value within another always comes after one of three bytes. */
static ResumePoint point_at(ResumeSearch *search, uint64_t indent, char c) {
    char last = search->last;
    bool is_inner = last == ':' || last == '[';
    if (search->element_opener && indent <= search->margin) {
        bool at_margin = indent == search->margin;
        if (at_margin && c == search->element_opener && !is_inner &&
            (last != ',' || search->open_arrays <= 0))
            return RESUME_AT_ELEMENT;
        if (at_margin && skim_is_closer(c))
            search->open_arrays = 0;
        else
            search->element_opener = '\0'; /* the array has ended, or indents show nothing */
    }
    if (indent || !skim_is_opener(c) || !strchr(search->root_openers, c))
        return RESUME_NOT_YET;
    bool is_doubtful = last ? (is_inner || last == ',') && !search->is_prose : search->doubts_first;
    return is_doubtful ? RESUME_NOT_YET : RESUME_AT_ROOT;
}

static size_t pass_line(ResumeSearch *search, Text text, size_t at) {
    for (char c; at < text.length && (c = text.data[at]) != '\n'; at++) {
        search->open_arrays += (c == '[') - (c == ']');
        if (!is_space(c))
            search->last = (char)(c ? c : '?');
    }
    return at;
}

ResumePoint resume_find(ResumeSearch *search, SkimLine *line, Text text, bool is_final,
                        size_t *at) {
    while ((*at = skim_space(line, text, *at)) < text.length) {
        if (!line->has_text) {
            size_t before = *at;
            if (!resume_skip_bom(text, is_final, at))
                break;
            if (*at != before)
                continue;
            ResumePoint point = point_at(search, line->indent, text.data[*at]);
            if (point)
                return point;
            line->has_text = true;
        }
        *at = pass_line(search, text, *at);
    }
    return RESUME_NOT_YET;
}
