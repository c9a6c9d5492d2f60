# The one confirmation of joint-plus, on newsgroup pairs that played no part in its development.
# It changes the study joint-plus, so give both files:
#   --configfile studies/joint-plus.yaml studies/joint-plus-confirmation.yaml
study: joint-plus-confirmation
protocol: >-
  These newsgroup pairs played no part in the development of joint-plus. 5 or 20 points a class are
  labeled, and every other point is tested. There are no validation labels. Texts are mean word
  vectors.
datasets: [vehicles, science, politics, graphics]
