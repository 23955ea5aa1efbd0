#pragma once

#include <set>
#include <span>

#include "host/toolkit/json/value.hpp"

namespace isoforge {

// In lower case, and without spaces or separators. A leading underscore stays, since it comments a key out.
std::string plain_spelling(std::string_view word);

// One line that names the first few, or nothing if there are none.
std::string warning_about_keys(const std::set<std::string>& ignored);

// What else people call a key, in plain spelling: "publickey" for "Public_Key".
struct KeySpellings {
    std::string_view key;
    std::vector<std::string_view> understood = {};
    std::vector<std::string_view> refused = {};  // these may also mean something else
};

// Reads the members of an object, so that none is dropped in silence. Where a key is absent or null, another
// letter case or another name stands for it or is refused. What no call has read is listed at the end.
class JsonRecord {
public:
    // Both must outlive the record.
    explicit JsonRecord(std::span<const JsonMember> members = {},
                        std::span<const KeySpellings> spellings = {})
        : members_(members), spellings_(spellings), is_read_(members.size()) {}

    // Null if there is none. Throws InputError if the key is given twice, or only by a refused name.
    [[nodiscard]] const JsonValue* find(std::string_view key) const;

    // For keys that are known to have no effect.
    void pass_over(std::initializer_list<std::string_view> keys) const;

    [[nodiscard]] std::vector<std::string_view> unread() const;

private:
    template <class Matches>
    const JsonValue* find_one(std::string_view key, const Matches& matches) const;

    std::span<const JsonMember> members_;
    std::span<const KeySpellings> spellings_;
    mutable std::vector<bool> is_read_;
};

}  // namespace isoforge
