apiVersion: v2
name: landwatch
description: Finds new buildings and lost farmland in drone orthophotos, and alerts the authority.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
