// A Shithead bot to change. Try it with: shithead-lan bot check FILE-OR-FOLDER
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

class Bot {
    static Json choose(Json turn) {
        List<Json> legal = turn.get("legal").items();
        Json best = legal.get(0);
        if (best.get("do").is("prepare")) {
            return legal.get(legal.size() - 1); // The highest cards go face up.
        }
        // Plays come first, from the lowest rank and the fewest cards. Lay all of that lowest rank.
        for (Json move : legal.subList(1, legal.size())) {
            if (cardsPlayed(move) <= cardsPlayed(best)) break;
            best = move;
        }
        return best;
    }

    static int cardsPlayed(Json move) {
        return move.get("do").is("play") ? move.get("cards").items().size() : 0;
    }

    public static void main(String[] arguments) throws IOException {
        var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        String line;
        while ((line = in.readLine()) != null) {
            Json message = new Json(line);
            if (message.get("type").is("hello")) {
                out.println("{\"type\":\"hello\",\"protocol\":1,\"name\":\"starter-java\"}");
            } else if (message.get("type").is("turn")) {
                String id = message.get("id").text;
                String move = choose(message).text;
                out.println("{\"type\":\"move\",\"id\":" + id + ",\"move\":" + move + "}");
            }
        }
    }
}

/** A JSON value, kept as its text. Messages come with no space between their parts. */
class Json {
    final String text;

    Json(String text) {
        this.text = text;
    }

    boolean is(String word) {
        return text.equals('"' + word + '"');
    }

    /** The value of a key in an object, or null. */
    Json get(String key) {
        List<Json> parts = items();
        for (int at = 0; at < parts.size(); at += 2) {
            if (parts.get(at).is(key)) return parts.get(at + 1);
        }
        return null;
    }

    /** The items of a list, or an object's keys and values in turn. */
    List<Json> items() {
        List<Json> items = new ArrayList<>();
        int start = 1;
        while (start < text.length() - 1) {
            int end = endOf(start);
            items.add(new Json(text.substring(start, end)));
            start = end + 1;
        }
        return items;
    }

    /** Just past the end of the value that starts here. */
    private int endOf(int at) {
        for (int depth = 0; depth > 0 || ",:]}".indexOf(text.charAt(at)) < 0; at++) {
            char letter = text.charAt(at);
            if (letter == '"') at = closingQuote(at);
            else if (letter == '[' || letter == '{') depth++;
            else if (letter == ']' || letter == '}') depth--;
        }
        return at;
    }

    private int closingQuote(int at) {
        for (at++; text.charAt(at) != '"'; at++) {
            if (text.charAt(at) == '\\') at++;
        }
        return at;
    }
}
