/* A Shithead bot to change. Try it with: shithead-lan bot check FILE-OR-FOLDER
 *
 * JSON is read where it lies: a value is a pointer to its first character. That is enough because
 * messages come with no space between their parts. */
#include <stdio.h>
#include <string.h>

/* The quote that closes a string. */
static const char *closing_quote(const char *at) {
    for (at++; *at != '"'; at++)
        if (*at == '\\') at++;
    return at;
}

/* Just past the end of a value. */
static const char *end_of(const char *at) {
    for (int depth = 0; *at && (depth || !strchr(",:]}", *at)); at++) {
        if (*at == '"')
            at = closing_quote(at);
        else if (*at == '[' || *at == '{')
            depth++;
        else if (*at == ']' || *at == '}')
            depth--;
    }
    return at;
}

/* The item after this one in a list, or NULL. */
static const char *next(const char *item) {
    const char *end = end_of(item);
    return *end == ',' ? end + 1 : NULL;
}

static int is(const char *value, const char *text) {
    size_t length = strlen(text);
    return value && *value == '"' && !strncmp(value + 1, text, length) && value[length + 1] == '"';
}

/* The value of a key in an object, or NULL. */
static const char *get(const char *object, const char *key) {
    for (const char *at = object + 1; at && *at == '"'; at = next(end_of(at) + 1))
        if (is(at, key)) return end_of(at) + 1;
    return NULL;
}

/* How many cards a play lays. It is 0 for any other move. */
static int cards_played(const char *move) {
    if (!is(get(move, "do"), "play")) return 0;
    int count = 0;
    for (const char *card = get(move, "cards") + 1; card; card = next(card)) count++;
    return count;
}

static const char *choose(const char *turn) {
    const char *best = get(turn, "legal") + 1;
    if (is(get(best, "do"), "prepare")) {
        /* The last choice lays the highest cards face up. */
        while (next(best)) best = next(best);
        return best;
    }
    /* Plays come first, from the lowest rank and the fewest cards. Lay all of that lowest rank. */
    while (next(best) && cards_played(next(best)) > cards_played(best)) best = next(best);
    return best;
}

int main(void) {
    static char line[1 << 20];
    while (fgets(line, sizeof line, stdin)) {
        if (is(get(line, "type"), "hello")) {
            puts("{\"type\":\"hello\",\"protocol\":1,\"name\":\"starter-c\"}");
        } else if (is(get(line, "type"), "turn")) {
            const char *id = get(line, "id");
            const char *move = choose(line);
            printf("{\"type\":\"move\",\"id\":%.*s,\"move\":%.*s}\n", (int)(end_of(id) - id), id,
                   (int)(end_of(move) - move), move);
        }
        fflush(stdout);
    }
    return 0;
}
