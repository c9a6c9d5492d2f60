# The one confirmation of joint-plus, on newsgroup pairs that played no part in its development.
# It changes the study joint-plus, so give both files:
#   --configfile studies/joint-plus.yaml studies/joint-plus-confirmation.yaml
study: joint-plus-confirmation
datasets: [vehicles, science, politics, graphics]
