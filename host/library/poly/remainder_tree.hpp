#pragma once

#include "host/library/poly/ring.hpp"

namespace isoforge::core {

// Evaluates polynomials at a set of points: the product tree of the (Z - point), and a scaled remainder tree
// down it (Bernstein, "Scaled remainder trees"). A node of that holds the first terms of g / node as a series
// in 1 / Z, and a child's come from its parent's by one middle product with its sibling. A plain remainder
// tree needs two products there, and a reciprocal at every node where this needs one at the root.
class RemainderTree {
public:
    // For `count` >= 1 points, and polynomials of up to `longest` >= 1 coefficients.
    RemainderTree(const PolynomialRing& ring, std::size_t count, std::size_t longest);
    RemainderTree(RemainderTree&&) = default;

    // Both take ring.scratch_limbs() for the larger of those two.
    void set_points(const Limb* points, Scratch scratch);
    // g has its highest coefficient first.
    void evaluate(Limb* values, Polynomial g, Scratch scratch) const;

private:
    // The points [first, first + count). Its polynomial is kept as the tail of the product of the
    // (1 - point z), in the row of its depth.
    struct Node {
        std::size_t depth;
        std::size_t first;
        std::size_t count;
        std::size_t index = 1;  // as in a heap

        [[nodiscard]] Node left() const { return {depth + 1, first, count / 2, 2 * index}; }
        [[nodiscard]] Node right() const {
            return {depth + 1, first + count / 2, count - count / 2, 2 * index + 1};
        }
    };

    [[nodiscard]] std::size_t offset_of(Node node) const;
    [[nodiscard]] Polynomial tail_of(Node node) const;
    // Whether the descent from this node is in the ring's Rns.
    [[nodiscard]] bool has_prepared_children(Node node) const { return ring_.prepares(node.count / 2); }
    void make_room(Node node);
    void build(Node node, const Limb* points, Scratch scratch);
    void descend(Limb* values, Node node, Scratch scratch) const;

    struct Prepared {
        SecretLimbs room;
        RnsVector* residues = nullptr;
    };

    void prepare(std::size_t index, Polynomial a, Scratch scratch);

    PolynomialRing ring_;
    Node root_;
    std::size_t precision_;
    SecretLimbs tree_;
    SecretLimbs reciprocal_;
    std::vector<Prepared> prepared_;  // the reciprocal, and then tails by their nodes, where that pays
};

}  // namespace isoforge::core
