#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace isoforge::campaign {

// Messages between the ranks of one job. Those between two ranks keep their order. Only the thread that made
// it may use it.
class Transport {
public:
    struct Message {
        unsigned sender;
        std::string bytes;
    };

    struct Gathered {
        std::vector<std::string> all;
        std::size_t own;  // an index into `all`
    };

    virtual ~Transport() = default;

    virtual unsigned rank() const = 0;
    virtual unsigned size() const = 0;

    // What each rank on this machine gives. All ranks call it once, before anything else.
    virtual Gathered gather_on_node(const std::string& bytes) = 0;

    // Neither waits.
    virtual void send(unsigned receiver, std::string bytes) = 0;
    virtual std::optional<Message> receive() = 0;

    // Waits for every other rank to call it too. A process that ends without it has failed in the launcher's
    // eyes, which then ends the others.
    virtual void leave() = 0;
};

}  // namespace isoforge::campaign
