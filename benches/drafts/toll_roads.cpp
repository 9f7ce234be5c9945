// As many rounds over all the roads as there are towns.
#include <array>
#include <iostream>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    int towns, count;
    std::cin >> towns >> count;
    std::vector<std::array<int, 3>> roads(count);
    for (auto& [a, b, price] : roads) std::cin >> a >> b >> price;
    const long long far = 1'000'000'000'000;
    std::vector<long long> least(towns + 1, far);
    least[1] = 0;
    for (int round = 0; round < towns; round++)
        for (auto [a, b, price] : roads)
            if (least[a] < far && least[a] + price < least[b]) least[b] = least[a] + price;
    long long sum = 0;
    for (long long total : least) sum += total < far ? total : 0;
    std::cout << sum << '\n';
}
