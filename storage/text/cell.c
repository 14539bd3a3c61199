#include "storage/text/cell.h"

#include <string.h>

enum { MAX_WORD_BYTES = 64 };

static bool is_blank(const char *at)
{
    if ((unsigned char)*at < 0x80)
        return g_ascii_isspace(*at);
    gunichar c = g_utf8_get_char(at);
    return g_unichar_isspace(c) || g_unichar_type(c) == G_UNICODE_FORMAT;
}

char *sw_cell_trim(char *text, size_t length)
{
    char *end = text + length;
    while (text < end && !g_ascii_isgraph(*text) && is_blank(text))
        text = g_utf8_next_char(text);
    while (end > text && !g_ascii_isgraph(end[-1]) && is_blank(g_utf8_prev_char(end)))
        end = g_utf8_prev_char(end);
    *end = '\0';
    return text;
}

/* Up to 15 digits and no exponent: one correctly rounded division, several times strtod's speed. */
static bool short_decimal(const char *text, char point, double *value)
{
    const char *at = text + (*text == '-');
    double digits = 0, scale = 1;
    int count = 0;
    for (; g_ascii_isdigit(*at) && count < 15; count++)
        digits = 10 * digits + (*at++ - '0');
    if (*at == point)
        for (at++; g_ascii_isdigit(*at) && count < 15; count++) {
            digits = 10 * digits + (*at++ - '0');
            scale *= 10;
        }
    *value = (*text == '-' ? -digits : digits) / scale;
    return count > 0 && !*at;
}

bool sw_cell_number(const char *text, bool decimal_comma, double *value)
{
    char point = decimal_comma ? ',' : '.', plain[400];
    if (short_decimal(text, point, value))
        return true;
    size_t length = 0;
    for (const char *at = text; *at; at++) {
        if (length + 1 == sizeof plain || (decimal_comma && *at == '.'))
            return false;
        bool minus_sign = *at == '\xE2' && g_str_has_prefix(at, "\u2212");
        plain[length++] = minus_sign ? '-' : *at == point ? '.' : *at;
        at += minus_sign ? 2 : 0;
    }
    plain[length] = '\0';
    /* strtod also reads hexadecimal numbers and "nan", which are names here. */
    const char *size = plain + (*plain == '-' || *plain == '+');
    if (strspn(plain, "0123456789+-.eE") < length && g_ascii_strcasecmp(size, "inf") != 0 &&
        g_ascii_strcasecmp(size, "infinity") != 0)
        return false;
    char *end;
    *value = g_ascii_strtod(plain, &end);
    return length > 0 && !*end;
}

bool sw_cell_is_number(const char *text, bool decimal_comma)
{
    double value;
    return sw_cell_number(text, decimal_comma, &value);
}

bool sw_cell_is_missing(const char *text)
{
    static const char *const words[] = {"",     "-",    ".",    "NA",     "N/A",   "n/a",
                                        "NaN",  "nan",  "<NA>", "#N/A",   "#NUM!", "#DIV/0!",
                                        "NULL", "null", "None", "#VALUE!"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (*text == *words[i] && g_str_equal(text, words[i]))
            return true;
    return false;
}

int sw_cell_which(const char *heading, const char *words)
{
    char word[MAX_WORD_BYTES];
    size_t length = 0;
    for (; *heading; heading++) {
        if (length == sizeof word)
            return -1;
        if (g_ascii_isalnum(*heading) || (unsigned char)*heading >= 0x80)
            word[length++] = g_ascii_tolower(*heading);
    }
    for (int place = 0; *words; place++) {
        size_t size = strcspn(words, "|");
        if (size == length && memcmp(words, word, length) == 0)
            return place;
        words += size + (words[size] == '|');
    }
    return -1;
}
