from defecteval.cli import main

main()
