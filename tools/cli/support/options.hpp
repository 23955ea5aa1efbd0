#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "host/toolkit/number/expression.hpp"
#include "host/toolkit/number/input_error.hpp"

namespace isoforge::cli {

std::string lower_case(std::string text);

// How a command declares its arguments. It keeps CLI11, which is slow to compile, in one file.
// A name without dashes is positional. A target keeps its value when the option is absent, and may be a
// std::optional.
class Options {
public:
    enum Presence { optional, required, repeated };
    using Reader = std::function<void(const std::string&)>;

    virtual ~Options() = default;

    // Calls `read` with each value given. The option's name goes in front of an InputError from it.
    virtual void add(const std::string& name, const std::string& placeholder, const std::string& help,
                     Reader read, Presence presence) = 0;
    virtual void flag(const std::string& name, bool& target, const std::string& help) = 0;

    // Offers --csv beside --json, which every command has.
    virtual void allow_csv() = 0;

    template <class Target>
    void text(const std::string& name, const std::string& placeholder, Target& target,
              const std::string& help, Presence presence = optional) {
        add(name, placeholder, help, [&target](const std::string& value) { target = value; }, presence);
    }

    void texts(const std::string& name, const std::string& placeholder, std::vector<std::string>& target,
               const std::string& help) {
        add(
            name, placeholder, help, [&target](const std::string& value) { target.push_back(value); },
            repeated);
    }

    // An expression whose value is from `least` to `most`.
    template <class Target>
    void number(const std::string& name, Target& target, std::uint64_t least, std::uint64_t most,
                const std::string& help, Presence presence = optional) {
        const auto read = [&target, least, most](const std::string& value) {
            target = parse_bounded(value, least, most);
        };
        add(name, "N", help, read, presence);
    }

    // A positive, finite decimal or fraction.
    template <class Target>
    void positive(const std::string& name, const std::string& placeholder, Target& target,
                  const std::string& help, Presence presence = optional) {
        add(
            name, placeholder, help, [&target](const std::string& value) { target = parse_positive(value); },
            presence);
    }

    // One of several words, in any letter case, or of several numbers, in any spelling.
    template <class Value>
    void choice(const std::string& name, Value& target,
                const std::vector<std::pair<std::string, Value>>& choices, const std::string& help) {
        std::string words;
        for (const auto& entry : choices) words += (words.empty() ? "" : "|") + entry.first;
        const auto read = [&target, choices, words](const std::string& value) {
            for (const auto& [word, meaning] : choices) {
                if (!spells(word, value)) continue;
                target = meaning;
                return;
            }
            throw InputError("{} is not one of {}", excerpt(value), words);
        };
        add(name, words, help, read, optional);
    }

    // --threads. Sets `target` to the cores allowed, as the default.
    void threads(unsigned& target);

private:
    static double parse_positive(const std::string& text);
    static bool spells(const std::string& word, const std::string& text);
};

}  // namespace isoforge::cli
