#include "host/library/poly/remainder_tree.hpp"

namespace isoforge::core {

RemainderTree::RemainderTree(const PolynomialRing& ring, std::size_t count, std::size_t longest)
    : ring_(ring),
      root_{0, 0, count},
      precision_(longest - 1),
      tree_((std::bit_width(count - 1) + 1) * count * ring.field().limbs()),
      reciprocal_(precision_ * ring.field().limbs()),
      prepared_(1) {
    if (ring.prepares(precision_)) prepared_[0].room = SecretLimbs(ring.rns()->polynomial_limbs(precision_));
    make_room(root_);
}

void RemainderTree::make_room(Node node) {
    if (node.count == 1) return;
    for (const Node child : {node.left(), node.right()}) {
        if (has_prepared_children(node)) {
            prepared_.resize(std::max(prepared_.size(), child.index + 1));
            prepared_[child.index].room = SecretLimbs(ring_.rns()->polynomial_limbs(child.count));
        }
        make_room(child);
    }
}

void RemainderTree::prepare(std::size_t index, Polynomial a, Scratch scratch) {
    if (index >= prepared_.size() || prepared_[index].room.size() == 0) return;
    prepared_[index].residues = ring_.prepare(prepared_[index].room.data(), a, scratch).residues;
}

Polynomial RemainderTree::tail_of(Node node) const {
    return {tree_.data() + offset_of(node), node.count,
            node.index < prepared_.size() ? prepared_[node.index].residues : nullptr};
}

std::size_t RemainderTree::offset_of(Node node) const {
    return (node.depth * root_.count + node.first) * ring_.field().limbs();
}

void RemainderTree::set_points(const Limb* points, Scratch scratch) {
    build(root_, points, scratch);
    ring_.reciprocal(reciprocal_.data(), tail_of(root_), precision_, scratch);
    prepare(0, {reciprocal_.data(), precision_}, scratch);
}

void RemainderTree::build(Node node, const Limb* points, Scratch scratch) {
    const Field& f = ring_.field();
    Limb* const tail = tree_.data() + offset_of(node);
    if (node.count == 1) return f.negate(tail, points + node.first * f.limbs());
    build(node.left(), points, scratch);
    build(node.right(), points, scratch);
    ring_.multiply_tails(tail, tail_of(node.left()), tail_of(node.right()), scratch);
    prepare(node.index, tail_of(node), scratch);
}

void RemainderTree::evaluate(Limb* values, Polynomial g, Scratch scratch) const {
    // A short g leaves zeros at the front of the series.
    const std::size_t terms = std::min(g.size, root_.count);
    Limb* const series = std::fill_n(values, (root_.count - terms) * ring_.field().limbs(), 0);
    const Polynomial reciprocal{reciprocal_.data(), precision_, prepared_[0].residues};
    ring_.multiply_by_tail(series, g, reciprocal, g.size - terms, terms, scratch);
    descend(values, root_, scratch);
}

// Replaces the node's series by those of its children, down to the leaves, where a series is the value.
void RemainderTree::descend(Limb* values, Node node, Scratch scratch) const {
    if (node.count == 1) return;
    const std::size_t n = ring_.field().limbs();
    const Node left = node.left();
    const Node right = node.right();
    {
        Scratch rest = scratch;
        Polynomial series =
            ring_.gather(rest.take(node.count * n), {values + node.first * n, node.count}, 0, 1);
        if (has_prepared_children(node)) {
            Limb* const room = rest.take(ring_.rns()->polynomial_limbs(series.size));
            series = ring_.prepare(room, series, rest);
        }
        ring_.multiply_by_tail(values + left.first * n, series, tail_of(right), right.count, left.count,
                               rest);
        ring_.multiply_by_tail(values + right.first * n, series, tail_of(left), left.count, right.count,
                               rest);
    }
    descend(values, left, scratch);
    descend(values, right, scratch);
}

}  // namespace isoforge::core
