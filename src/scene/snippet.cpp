#include "scene/snippet.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "core/checks.hpp"
#include "core/wording.hpp"

namespace sconce {
namespace {

struct Token {
    std::string_view text;
    int line = 1;
    bool spaced = false;       // Blank space or a comment comes before it.
    bool inDirective = false;  // It is on a line of the preprocessor.
    bool isMember = false;
    int function = -1;  // Which of the snippet's it is part of.
    bool isDropped = false;
};

bool isWordLetter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_' ||
           (letter >= '0' && letter <= '9');
}

bool endsLine(std::string_view rest) {
    return rest[0] == '\n' || (rest[0] == '\r' && !rest.starts_with("\r\n"));
}

bool isName(std::string_view word) {
    return isWordLetter(word[0]) && !(word[0] >= '0' && word[0] <= '9');
}

bool isBuiltInType(std::string_view word) {
    const std::string_view stem = word.substr(0, word.find_first_of("234"));
    if (stem == word) return word == "float" || word == "int" || word == "uint" || word == "bool";
    return stem == "vec" || stem == "ivec" || stem == "uvec" || stem == "bvec" || stem == "mat";
}

class SnippetReader {
public:
    explicit SnippetReader(const Shader& shader) : file_(fileOf(shader)) {
        require(shader.source.size() <= kMostSnippetBytes, file_, "a shader may have at most 256 KiB");
        split(shader.source);
    }

    Snippet read() && {
        std::vector<Token*> statement;
        int depth = 0;
        for (std::size_t i = 0; i < tokens_.size(); ++i) {
            Token& token = tokens_[i];
            if (token.inDirective) {
                if (token.text == "#" && i + 2 < tokens_.size()) readDirective(tokens_[i + 1], tokens_[i + 2]);
                continue;
            }
            statement.push_back(&token);
            depth += token.text == "{" ? 1 : token.text == "}" ? -1 : 0;
            if (depth < 0) fail(token, "this } closes nothing");
            const bool endsFunction = token.text == "}" && statement[0]->text != "struct";
            if (depth == 0 && (endsFunction || token.text == ";")) readStatement(std::exchange(statement, {}));
        }
        if (!statement.empty())
            fail(*statement[0], depth > 0 ? "a } is missing after this" : "a ; is missing after this");

        snippet_.vertexSource = sourceFrom("vertex");
        snippet_.surfaceSource = sourceFrom("surface");
        require(!snippet_.vertexSource.empty() || !snippet_.surfaceSource.empty(), file_,
                "a shader needs `void vertex(inout Vertex v)`, `void surface(inout Pixel p)` or both");
        snippet_.readsTime =
            std::any_of(tokens_.begin(), tokens_.end(), [](const Token& token) { return token.text == "time"; });
        return std::move(snippet_);
    }

private:
    [[noreturn]] void fail(const Token& token, const std::string& cause) const {
        throw Error(fmt::format("{}:{}", file_, token.line), cause);
    }

    void split(std::string_view rest) {
        if (rest.starts_with("\xef\xbb\xbf")) rest.remove_prefix(3);
        for (Token next; !rest.empty();) {
            std::size_t length = 1;
            if (rest.starts_with("/*")) {
                length = rest.find("*/", 2);
                if (length == std::string_view::npos) fail(next, "this comment never ends");
                length += 2;
                for (std::size_t i = 0; i < length; ++i) next.line += endsLine(rest.substr(i)) ? 1 : 0;
            } else if (rest.starts_with("//")) {
                length = std::min(rest.find_first_of("\r\n"), rest.size());
            } else if (endsLine(rest)) {
                next = {.line = next.line + 1};
            } else if (std::string_view(" \t\r\f\v").find(rest[0]) == std::string_view::npos) {
                if (rest[0] < '!' || rest[0] > '~' || rest[0] == '\\')
                    fail(next, "outside comments, a shader may have only ASCII, and no backslash");
                if (isWordLetter(rest[0]))
                    length = std::find_if_not(rest.begin(), rest.end(), isWordLetter) - rest.begin();
                next.text = rest.substr(0, length);
                next.inDirective |= next.text == "#";
                next.isMember = !tokens_.empty() && tokens_.back().text == ".";
                tokens_.push_back(next);
                next.spaced = false;
                rest.remove_prefix(length);
                continue;
            }
            next.spaced = true;
            rest.remove_prefix(length);
        }
    }

    void readDirective(const Token& word, const Token& name) {
        if (word.text == "define") names_.insert(name.text);
        if (word.text == "version" || word.text == "extension" || word.text == "include" || word.text == "line")
            fail(word, fmt::format("a material's shader takes no #{}", word.text));
    }

    // One that stands outside all functions, or a function.
    void readStatement(const std::vector<Token*>& words) {
        if (words[0]->text == "precision") {  // It would hold for the engine's code too.
            for (Token* word : words) word->isDropped = true;
            return;
        }
        int depth = 0;
        for (std::size_t i = 1; i + 1 < words.size(); ++i) {
            const std::string_view before = words[i - 1]->text, word = words[i]->text, after = words[i + 1]->text;
            depth += word == "(" || word == "{" ? 1 : word == ")" || word == "}" ? -1 : 0;
            const bool follows = isName(before) || before == "," || before == "]" || before == "}";
            if (!isName(word) || isBuiltInType(word) || !follows || after.find_first_of("(;=[,{") != 0) continue;
            if (depth > 0) {
                words[i]->isMember |= words[0]->text == "struct";
                continue;
            }
            names_.insert(word);
            if (after == "(") return readFunction(words, i);
            if (words[0]->text == "uniform") readUniform(words, i);
        }
    }

    void readFunction(const std::vector<Token*>& words, std::size_t name) {
        const std::string_view called = words[name]->text;
        const int number = functions_.try_emplace(called, functions_.size()).first->second;
        for (Token* word : words) word->function = number;
        if (called != "vertex" && called != "surface") return;
        const std::string_view type = called == "vertex" ? "Vertex" : "Pixel";
        if (words.size() < name + 6 || words[name + 2]->text != "inout" || words[name + 3]->text != type ||
            words[name + 5]->text != ")")
            fail(*words[name], fmt::format("write it as `void {}(inout {} name)`", called, type));
    }

    void readUniform(const std::vector<Token*>& words, std::size_t name) {
        using Kind = Snippet::Uniform::Kind;
        const std::string_view type =
            words[words[1]->text.ends_with('p') ? 2 : 1]->text;  // After `mediump` and the like.
        const std::string_view after = words[name + 1]->text;
        Snippet::Uniform uniform{std::string(words[name]->text)};
        if (after == "=") fail(*words[name], "a phone takes no starting value for a uniform; give it in the material");
        if (type == "vec2" || type == "vec3" || type == "vec4") uniform.count = type.back() - '0';
        if (type == "int" || type == "bool") uniform.kind = Kind::Whole;
        if (type == "sampler2D") uniform.kind = Kind::Texture;
        if (after == "[" || (type != "float" && uniform.count == 1 && uniform.kind == Kind::Floats))
            fail(*words[name], "a uniform must be one float, vec2, vec3, vec4, int, bool or sampler2D");
        if (uniform.name != "time") return snippet_.uniforms.push_back(std::move(uniform));
        if (type != "float") fail(*words[name], "`time` is the world's, and a float");
        snippet_.declaresTime = true;
    }

    // A function that only the other stage calls may use what this one lacks, such as derivatives.
    std::vector<bool> functionsReachedFrom(int entry) const {
        std::map<int, std::set<int>> calls;
        for (const Token& token : tokens_) {
            if (const auto called = functions_.find(token.text); called != functions_.end())
                calls[token.function].insert(called->second);
        }
        std::vector<bool> reached(functions_.size());
        std::vector<int> open(calls[-1].begin(), calls[-1].end());  // By macros.
        for (open.push_back(entry); !open.empty();) {
            const int function = open.back();
            open.pop_back();
            if (!reached[function]) open.insert(open.end(), calls[function].begin(), calls[function].end());
            reached[function] = true;
        }
        return reached;
    }

    std::string sourceFrom(std::string_view entry) const {
        if (!functions_.contains(entry)) return {};
        const std::vector<bool> reached = functionsReachedFrom(functions_.at(entry));
        std::string source;
        int line = 1;
        for (const Token& token : tokens_) {
            if (token.isDropped || (token.function >= 0 && !reached[token.function])) continue;
            source.append(token.line - line, '\n');
            line = token.line;
            if (token.spaced) source += ' ';
            if (!token.isMember && names_.contains(token.text)) source += kSnippetPrefix;
            source += token.text;
        }
        return source + '\n';
    }

    std::string file_;
    std::vector<Token> tokens_;
    std::set<std::string_view> names_{"time"};  // Those that it declares outside functions.
    std::map<std::string_view, int> functions_;
    Snippet snippet_;
};

}  // namespace

Snippet readSnippet(const Shader& shader) {
    return SnippetReader(shader).read();
}

void checkUniform(const std::vector<Snippet::Uniform>& declared, std::string_view name, const ShaderValue& value,
                  const std::string& where) {
    const Snippet::Uniform& uniform = declared[indexOfName(namesOf(declared), name, where, "uniform")];
    if (uniform.kind == Snippet::Uniform::Kind::Texture)
        throw Error(where, fmt::format("the uniform {} takes a texture", inQuotes(name)));
    if (value.count != 1 && value.count != uniform.count)
        throw Error(where,
                    fmt::format("the uniform {} takes {} numbers, not {}", inQuotes(name), uniform.count, value.count));
    constexpr float kLargestWhole = 1 << 24;
    const bool fits = uniform.kind != Snippet::Uniform::Kind::Whole || std::abs(value.numbers.x) <= kLargestWhole;
    if (!isFinite(value.numbers) || !fits)
        throw Error(where, fmt::format("the uniform {} is out of range", inQuotes(name)));
}

}  // namespace sconce
