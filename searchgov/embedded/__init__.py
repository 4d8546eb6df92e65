"""What `searchgov up` runs when the operator brings no servers of their own."""
