/* A Shithead bot to copy. Try it with: cc -o starter starter.c && shithead-lan bot check ./starter
 *
 * JSON is read where it lies: a value is a pointer to its first character. That is enough because
 * messages come with no space between their parts. */
#include <stdio.h>
#include <string.h>

/* Just past the end of a value. */
static const char *end_of(const char *at) {
    for (int depth = 0; *at && (depth || !strchr(",:]}", *at)); at++) {
        if (*at == '"')
            for (at++; *at != '"'; at++) at += *at == '\\';
        else
            depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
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

/* The first character of a play's rank: '1' for a 10. It is 0 for any other move. */
static char rank(const char *move) {
    return is(get(move, "do"), "play") ? get(move, "cards")[2] : 0;
}

/* Plays come first, from the lowest rank and the fewest cards. Lay all of that lowest rank. */
static const char *choose(const char *turn) {
    const char *move = get(turn, "legal") + 1;
    int preparing = is(get(move, "do"), "prepare");
    while (next(move) && (preparing || (rank(move) && rank(next(move)) == rank(move))))
        move = next(move);
    return move;
}

int main(void) {
    static char line[1 << 20];
    while (fgets(line, sizeof line, stdin)) {
        if (is(get(line, "type"), "hello")) {
            puts("{\"type\":\"hello\",\"protocol\":1,\"name\":\"starter-c\"}");
        } else if (is(get(line, "type"), "turn")) {
            const char *id = get(line, "id"), *move = choose(line);
            printf("{\"type\":\"move\",\"id\":%.*s,\"move\":%.*s}\n", (int)(end_of(id) - id), id,
                   (int)(end_of(move) - move), move);
        }
        fflush(stdout);
    }
    return 0;
}
