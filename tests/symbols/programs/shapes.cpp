// C++ to look an address up in: a template and a member function, inlined in a namespace.
namespace shapes {

struct Square {
    __attribute__((always_inline)) void draw(int) const {
        __asm__ volatile("nop\nin_inner: nop\n nop");
    }
};

template <typename Shape> __attribute__((noinline)) void render(const Shape &shape) {
    shape.draw(1);
}

} // namespace shapes

int main() {
    shapes::render(shapes::Square());
}
