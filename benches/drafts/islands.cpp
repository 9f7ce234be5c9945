// A depth-first search from each cell of land, which sinks what it meets.
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    int rows, cols, best = 0;
    std::cin >> rows >> cols;
    const int width = cols + 2;
    std::string board((rows + 2) * width, '.'), line;
    for (int r = 1; r <= rows; r++) {
        std::cin >> line;
        board.replace(r * width + 1, cols, line);
    }
    std::vector<int> stack;
    auto enter = [&](int cell) {
        if (board[cell] != '#') return;
        board[cell] = '.';
        stack.push_back(cell);
    };
    for (int first = 0; first < int(board.size()); first++) {
        int size = 0;
        for (enter(first); !stack.empty(); size++) {
            const int cell = stack.back();
            stack.pop_back();
            for (int offset : {width, -1, 1, -width}) enter(cell + offset);
        }
        best = std::max(best, size);
    }
    std::cout << best << '\n';
}
