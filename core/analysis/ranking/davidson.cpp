#include "ranking/davidson.hpp"

#include <algorithm>
#include <cmath>
#include <editgauge/range.hpp>
#include <numbers>
#include <opencv2/core.hpp>

namespace editgauge {
namespace {

constexpr Range log_nu_bounds{-12, 8};
constexpr int most_newton_steps = 200;
constexpr double least_newton_step = 1e-7;

/// The parameters are each θ, and then each ln ν.
struct Loss {
  Loss(std::span<const Encounter> encounters, const cv::Mat1d& parameters, int editors)
      : gradient(parameters.size(), 0), hessian(parameters.rows, parameters.rows, 0.0) {
    for (int editor = 0; editor < editors; ++editor) {
      value += parameters(editor) * parameters(editor) / 2;
      gradient(editor) = parameters(editor);
      hessian(editor, editor) = 1;
    }
    for (const Encounter& one : encounters)
      add({one.a, one.b, editors + one.dimension}, cv::Vec3d(one.outcomes.data()), parameters);
  }

  void add(const cv::Vec3i& places, const cv::Vec3d& counts, const cv::Mat1d& parameters) {
    const cv::Matx33d to_logits(1, 0, 0, 0, 1, 0, 0.5, 0.5, 1);
    const cv::Vec3d logits =
        to_logits * cv::Vec3d(parameters(places[0]), parameters(places[1]), parameters(places[2]) + std::numbers::ln2);
    const double largest = std::max({logits[0], logits[1], logits[2]});
    const cv::Vec3d odds(std::exp(logits[0] - largest), std::exp(logits[1] - largest), std::exp(logits[2] - largest));
    const double all_odds = odds[0] + odds[1] + odds[2];
    const double total = counts[0] + counts[1] + counts[2];
    const cv::Vec3d chances = odds / all_odds;

    value += total * (largest + std::log(all_odds)) - counts.dot(logits);
    const cv::Vec3d slope = to_logits.t() * (total * chances - counts);
    const cv::Matx33d curvature =
        total * to_logits.t() * (cv::Matx33d::diag(chances) - chances * chances.t()) * to_logits;
    for (int row = 0; row < 3; ++row) {
      gradient(places[row]) += slope[row];
      for (int column = 0; column < 3; ++column) hessian(places[row], places[column]) += curvature(row, column);
    }
  }

  void hold(int parameter) {
    gradient(parameter) = 0;
    hessian.row(parameter) = 0;
    hessian.col(parameter) = 0;
    hessian(parameter, parameter) = 1;
  }

  double value = 0;
  cv::Mat1d gradient;
  cv::Mat1d hessian;
};

}  // namespace

// The loss is convex, so Newton's method finds its one minimum, if it halves a step that goes too far.
std::vector<double> fit_davidson(std::span<const Encounter> encounters, int editors, int dimensions) {
  cv::Mat1d parameters(editors + dimensions, 1, 0.0);
  for (int round = 0; round < most_newton_steps; ++round) {
    Loss loss(encounters, parameters, editors);
    loss.hold(editors - 1);
    for (int i = editors; i < parameters.rows; ++i) {
      if (loss.gradient(i) > 0 ? parameters(i) <= log_nu_bounds.lowest : parameters(i) >= log_nu_bounds.highest)
        loss.hold(i);
    }
    cv::Mat1d step;
    cv::solve(loss.hessian, loss.gradient, step, cv::DECOMP_CHOLESKY);
    for (; cv::norm(step) >= least_newton_step; step /= 2) {
      cv::Mat1d next(parameters - step);
      for (int i = editors; i < next.rows; ++i)
        next(i) = std::clamp(next(i), log_nu_bounds.lowest, log_nu_bounds.highest);
      if (Loss(encounters, next, editors).value >= loss.value) continue;
      parameters = next;
      break;
    }
    if (cv::norm(step) < least_newton_step) break;
  }
  const cv::Mat1d abilities(parameters.rowRange(0, editors) - cv::mean(parameters.rowRange(0, editors))[0]);
  return {abilities.begin(), abilities.end()};
}

}  // namespace editgauge
