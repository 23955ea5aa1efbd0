#include "host/toolkit/json/record.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "host/toolkit/number/input_error.hpp"

namespace isoforge {
namespace {

template <class Words>
bool is_among(std::string_view word, const Words& words) {
    return std::ranges::find(words, word) != words.end();
}

}  // namespace

std::string plain_spelling(std::string_view word) {
    std::string plain;
    for (const unsigned char c : word) {
        if (std::isspace(c) != 0 || ((c == '_' || c == '-') && !plain.empty())) continue;
        plain += static_cast<char>(std::tolower(c));
    }
    return plain;
}

std::string warning_about_keys(const std::set<std::string>& ignored) {
    constexpr std::size_t most_named = 10;
    std::vector<std::string> names;
    for (const std::string& key : ignored) {
        if (names.size() <= most_named)
            names.push_back(names.size() < most_named ? excerpt(key) : "and more");
    }
    return names.empty() ? "" : fmt::format("these keys are ignored: {}", fmt::join(names, ", "));
}

template <class Matches>
const JsonValue* JsonRecord::find_one(std::string_view key, const Matches& matches) const {
    const JsonMember* found = nullptr;
    for (std::size_t i = 0; i < members_.size(); ++i) {
        const std::string& name = members_[i].first;
        if (members_[i].second.is_null() || !matches(name)) continue;
        if (found != nullptr) {
            throw InputError("\"{}\" is given twice{}", key,
                             name == key ? "" : ", as " + excerpt(found->first) + " and " + excerpt(name));
        }
        found = &members_[i];
        is_read_[i] = true;
    }
    return found != nullptr ? &found->second : nullptr;
}

const JsonValue* JsonRecord::find(std::string_view key) const {
    if (const JsonValue* exact = find_one(key, [&](const std::string& name) { return name == key; }))
        return exact;
    const auto listed = std::ranges::find(spellings_, key, &KeySpellings::key);
    const KeySpellings none;
    const KeySpellings& others = listed != spellings_.end() ? *listed : none;
    return find_one(key, [&, plain_key = plain_spelling(key)](const std::string& name) {
        const std::string plain = plain_spelling(name);
        // "p" is no slip for "P" where both are keys.
        const bool is_a_key = std::ranges::find(spellings_, name, &KeySpellings::key) != spellings_.end();
        if (is_a_key && plain == plain_key) return false;
        if (is_among(plain, others.refused)) {
            throw InputError(
                "the key {} is ambiguous: call it \"{}\" if that is what it is, or else remove it",
                excerpt(name), key);
        }
        return plain == plain_key || is_among(plain, others.understood);
    });
}

void JsonRecord::pass_over(std::initializer_list<std::string_view> keys) const {
    for (std::size_t i = 0; i < members_.size(); ++i) {
        if (is_among(members_[i].first, keys)) is_read_[i] = true;
    }
}

std::vector<std::string_view> JsonRecord::unread() const {
    std::vector<std::string_view> keys;
    for (std::size_t i = 0; i < members_.size(); ++i) {
        if (!is_read_[i]) keys.emplace_back(members_[i].first);
    }
    return keys;
}

}  // namespace isoforge
